// ranks: 1; args: -vn 12 input --size=3 -x -o out --verb -- -k
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int verbose = 0, index = -1;
    struct option options[] = {{"size", required_argument, NULL, 's'}, {"verbose", no_argument, &verbose, 7}, {0, 0, 0, 0}};
    opterr = 0;
    for (int c; (c = getopt_long(argc, argv, "vn:o:", options, &index)) != -1;)
        printf("option %d, argument %s, index %d, unknown %c\n", c, optarg ? optarg : "none", index, c == '?' ? optopt : '-');
    printf("verbose %d, operands from %d:", verbose, optind);
    for (int i = optind; i < argc; i++) printf(" %s", argv[i]);
    printf("\n");

    char *again[] = {"program", "-a5", "-b", NULL};
    optind = 1;
    for (int c; (c = getopt(3, again, ":a:b:")) != -1;) printf("again %c %s\n", c, c == 'a' ? optarg : "missing");
    return argv[argc] != NULL;
}

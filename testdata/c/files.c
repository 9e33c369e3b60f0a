// ranks: 1
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct record { char kind; double value; };

int main(void) {
    FILE *f = fopen("missing/file", "r");
    printf("%d %d %s\n", f == NULL, errno == ENOENT, strerror(errno));

    f = fopen("notes.txt", "w");
    for (int i = 0; i < 1000; i++) fprintf(f, "line %d\n", i);
    printf("wrote %ld,", ftell(f));
    printf(" read %d", fgetc(f));
    printf(" error %d\n", ferror(f));
    fclose(f);
    f = fopen("notes.txt", "a");
    printf("append at %ld\n", ftell(f));
    fputs("no newline", f);
    fclose(f);

    f = fopen("notes.txt", "r+");
    char *line = NULL, part[4];
    size_t capacity = 0;
    int lines = 0, number;
    for (ssize_t length; (length = getline(&line, &capacity, f)) > 0; lines++)
        if (line[length - 1] != '\n') printf("last: %s\n", line);
    printf("%d lines, end %d\n", lines, feof(f));
    free(line);
    rewind(f);
    fscanf(f, "line %d\n", &number);
    printf("%d, at %ld, end %d\n", number, ftell(f), feof(f));
    fseek(f, 0, SEEK_CUR);
    fputs("LI", f);
    fseek(f, -2, SEEK_CUR);
    printf("[%s]\n", fgets(part, sizeof part, f));
    fclose(f);

    struct record out[2], in[3];
    out[0].kind = 'a', out[0].value = 1.5, out[1].kind = 'b', out[1].value = -2;
    f = tmpfile();
    printf("%zu", fwrite(out, sizeof *out, 2, f));
    fseek(f, 0, SEEK_SET);
    printf(" %zu", fread(in, sizeof *in, 3, f));
    printf(" %c %g\n", in[1].kind, in[1].value);
    fclose(f);

    struct stat info;
    mkdir("folder", 0777);
    printf("rename %d", rename("notes.txt", "folder/moved"));
    printf(" %d", access("notes.txt", F_OK));
    stat("folder/moved", &info);
    printf(" %ld %d\n", (long)info.st_size, S_ISREG(info.st_mode));
    int descriptor = open("folder/moved", O_RDONLY);
    lseek(descriptor, 7, SEEK_SET);
    printf("%zd", read(descriptor, part, 3));
    printf(" %.3s %d\n", part, close(descriptor));
    fflush(stdout);
    write(STDOUT_FILENO, "direct\n", 7);

    freopen("folder/moved", "r", stdin);
    scanf("%*s %*d %3s", part);
    printf("redirected %s, removed %d", part, remove("folder/moved"));
    printf(" %d\n", rmdir("folder"));
    return 0;
}

// ranks: 1
#include <stdio.h>

int main(void) {
    int a, b, used;
    long big;
    float f;
    double d;
    char word[8], rest[32], c;
    short h;
    printf("read %d\n", scanf("%d %ld%f%lf", &a, &big, &f, &d));
    printf("%d %ld %.9g %.17g\n", a, big, f, d);
    scanf("%7s %c", word, &c);
    printf("%s|%c|%d\n", word, c, getchar());
    printf("not a number: %d\n", scanf("%d", &a));
    ungetc('>', stdin);
    printf("line %s", fgets(rest, sizeof rest, stdin));
    int total = 0;
    while (fscanf(stdin, "%d,", &a) == 1) total += a;
    printf("total %d, at end %d, then %d\n", total, feof(stdin) != 0, scanf("%d", &a));

    b = sscanf("0x1f 017 key=some value;9", "%i %hi %[^=]=%[a-z ]%n;%*d", &a, &h, word, rest, &used);
    printf("%d: %d %d %s [%s] %d\n", b, a, h, word, rest, used);
    printf("%d %d\n", sscanf("", "%d", &a), sscanf("12:x", "%d:%d", &a, &b));
    sscanf("20240229", "%4d%2d", &a, &b);
    printf("%d %d\n", a, b);
    return 0;
}

// ranks: 1
#include <stdarg.h>
#include <stdio.h>

#define NAME(x) _Generic((x), int: "int", unsigned: "unsigned", long: "long", unsigned long: "ulong", \
                         unsigned long long: "ull", float: "float", double: "double", char *: "text", default: "other")
#define LARGER(a, b) ({ typeof(a) x = (a), y = (b); x > y ? x : y; })

enum level { low = -1, middle, high = middle + 5 };
struct pair { int a[2]; };
_Static_assert(sizeof(enum level) == 4 && high == 5, "enums");

static struct pair make(int n) { return (struct pair){{n, n + 1}}; }

static double total(int n, ...)
{
    va_list list, again;
    va_start(list, n);
    va_copy(again, list);
    double sum = va_arg(again, int);
    sum += va_arg(list, int);
    while (--n) sum += va_arg(list, double);
    va_end(list), va_end(again);
    return sum;
}

static long corner(int n, int m, long a[n][m]) { return a[n - 1][m - 1] + sizeof a[0]; }

int main(void)
{
    short s = 1;
    printf("%s %s %s %s %s\n", NAME(s + s), NAME(1u + 1), NAME(1u + 1L), NAME(1UL + 1LL), NAME(1 ? 1 : 2.f));
    printf("%s %s %s %s %s\n", NAME(2147483648), NAME(0x80000000), NAME("s"), NAME('c'), NAME(s << 1L));
    printf("%d %d %u %d %d %g\n", -7 / 2, -7 % 2, -1u >> 28, -1 < 1u, (char)300, (double)(0.1f + 0.2f));
    int i = 3, calls = 0;
    printf("%d %d %d %s\n", LARGER(i, 2), calls ?: 9, make(4).a[1], __func__);
    printf("%g\n", total(3, 'a', 0.5f, 2.0));

    int n = 2, m = 3;
    typedef long row[m];
    row table[n];
    m = 100;
    for (i = 0; i < 6; i++) ((long *)table)[i] = i;
    long (*p)[n + 1] = table;
    printf("%zu %ld %ld %ld\n", sizeof table, corner(2, 3, table), (p + 1)[0][1], (long)(&p[2] - p));
    double (*fresh)[n] = (void *)(sizeof *fresh * 0);
    printf("%zu %zu\n", sizeof *fresh, sizeof *(int (*)[m])p);

    unsigned char byte = 250;
    _Bool flag = 0.5;
    byte += 10, flag++, i = 7, i *= 1.5;
    printf("%d %d %d %d\n", byte, flag, i, 1[(int[]){4, 5}]);
    switch (i) {
        int skipped;
    case 0 ... 9: puts("small"); break;
    case 10: skipped = 1; goto out;
    }
    puts("not reached");
out:
    puts("out");
}

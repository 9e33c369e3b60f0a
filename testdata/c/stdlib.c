// ranks: 1
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct { int key; char tag; } Item;

static int by_key(const void *a, const void *b) { return ((const Item *)a)->key - ((const Item *)b)->key; }
static void first(void) { puts("at exit: registered first, run last"); }
static void second(void) { puts("at exit: registered second"); }

int main(void) {
    atexit(first);
    atexit(second);
    char *end;
    printf("%d %ld %g %d\n", atoi("  -12x"), atol("9999999999"), atof("1e3"), atoi("x"));
    long n = strtol("0x1Az", &end, 0);
    printf("%ld %s %lu\n", n, end, strtoul("-1", NULL, 10));
    errno = 0;
    n = strtol("99999999999999999999", &end, 10);
    printf("%d %d\n", n == LONG_MAX, errno == ERANGE);
    double d = strtod("2.5e-1rest", &end);
    printf("%g %s %.9g\n", d, end, strtof("0.1", NULL));
    div_t q = div(-7, 2);
    ldiv_t lq = ldiv(1L << 40, 1000);
    printf("%d %d %ld %ld %d %ld\n", q.quot, q.rem, lq.quot, lq.rem, abs(-3), labs(-4));
    printf("%d %d %d %d %d\n", ffs(-8), ffs(0), __builtin_clz(5), __builtin_ctzl(1L << 40), __builtin_popcount(-1));

    Item items[12], wanted = {2, 0};
    for (int i = 0; i < 12; i++) items[i] = (Item){i * 7 % 4, 'a' + i};
    qsort(items, 12, sizeof *items, by_key);
    for (int i = 0; i < 12; i++) printf("%d%c ", items[i].key, items[i].tag);
    Item *found = bsearch(&wanted, items, 12, sizeof *items, by_key);
    printf("found %c\n", found->tag);

    int *grown = calloc(2, sizeof *grown);
    grown[1] = 5;
    grown = realloc(grown, 100 * sizeof *grown);
    grown[99] = 6;
    printf("%d %d %d\n", grown[0], grown[1], grown[99]);
    free(grown);
    free(NULL);
    printf("absurd: %d %d\n", malloc((size_t)1 << 60) == NULL, calloc((size_t)1 << 40, (size_t)1 << 40) == NULL);
    void *aligned;
    printf("aligned: %d", posix_memalign(&aligned, 64, 100));
    printf(" %d\n", (int)((size_t)aligned % 64));
    free(aligned);
    setenv("SPMD_TEST", "set", 1);
    setenv("SPMD_TEST", "again", 0);
    printf("%s %d\n", getenv("SPMD_TEST"), getenv("SPMD_NO_SUCH_NAME") == NULL);
    exit(EXIT_SUCCESS);
}

// ranks: 1
#include <stdio.h>

#define SQUARE(x) ((x) * (x))
#define NAME(x) #x
#define VALUE(x) NAME(x)
#define JOIN(a, b) a##b
#define LOG(format, ...) printf("line %d: " format "\n", __LINE__, ##__VA_ARGS__)
#if defined(SQUARE) && SQUARE(3) == 9 && !defined(MISSING)
#define LIMIT 4
#else
#error "wrong branch"
#endif

static int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1); }

static int copies(int n) {
    int done = 0, rounds = (n + 2) / 3;
    switch (n % 3) {
    case 0: do { done++;
    case 2:      done++;
    case 1:      done++;
            } while (--rounds > 0);
    }
    return done;
}

int main(void) {
    int JOIN(to, tal) = 0, calls = 0;
    for (int i = 0, j = 9; i < j; i++, j--) {
        if (i == 1) continue;
        switch (i) {
        default: total += 100;
        case 0: total++; break;
        case LIMIT: goto done;
        }
    }
done:
    LOG("%d %s %s", total, NAME(LIMIT), VALUE(LIMIT));
    LOG("no arguments");
    if (calls++ && calls++) calls = 50;
    else if (calls++ || calls++) calls += 10;
    LOG("%d %d %d", calls, ackermann(2, 3), copies(8));
    { int total = 1; while (total < 100) total <<= 2; LOG("%d", total); }
    unsigned char wraps = 250;
    do wraps += 3; while (wraps > 10);
    LOG("%d %d %d %d %d", wraps, -7 / 2, -7 % 2, -1 < 1u, (int)-2.9);
    return 0;
}

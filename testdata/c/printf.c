// ranks: 1
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

static void say(const char *format, ...) {
    char text[16];
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    int length = vsnprintf(text, sizeof text, format, args);
    printf("%d [%s] ", length, text);
    vprintf(format, again);
    va_end(again);
    va_end(args);
}

int main(void) {
    printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%*d] [%-*.*f]\n", 42, 42, -42, 42, 42, 7, -4, 1, 8, 2, 3.14159);
    printf("%u %lu %lld %hhd %hu %zu %td\n", -1, -1L, -1LL, 300, 70000, sizeof(long double), (ptrdiff_t)-3);
    printf("%x %#X %#o %c%c %%\n", 255, 255u, 8, 'o', 'k');
    printf("%f %.0f %e %G %g %g %a %Lf\n", 1.0 / 3, 2.5, 12345.678, 1e-10, 100000.0, 1e6, 0.75, 1.5L);
    printf("%f %f %F %5.1f\n", INFINITY, NAN, -INFINITY, -0.0);
    char unterminated[3] = {'a', 'b', 'c'};
    printf("[%s] [%8s] [%-8s] [%.3s] [%.*s]\n", "text", "text", "text", unterminated, 2, "text");
    printf("%p %2$s %1$p\n", NULL, "second");
    printf("%" PRId64 " %" PRIu32 " %" PRIx8 " %" PRIuMAX "\n", INT64_MIN, UINT32_MAX, (uint8_t)171, UINTMAX_MAX);
    int count, length = printf("four%n more\n", &count);
    printf("%d %d\n", count, length);
    char small[6], line[40];
    length = snprintf(small, sizeof small, "%d", 123456789);
    printf("%d %s %d\n", length, small, snprintf(NULL, 0, "%s!", "abc"));
    length = sprintf(line, "%s", "sum");
    sprintf(line + length, "=%.2f", 2.675);
    puts(line);
    fputs("no newline, ", stdout);
    putchar('x');
    fputc('\n', stdout);
    fprintf(stdout, "%ls %lc\n", L"wide", L'w');
    fwrite("written\n", 1, 8, stdout);
    say("%s %d %.1f %ld\n", "a longer text", 1, 2.0, 3L);
    return fflush(stdout);
}

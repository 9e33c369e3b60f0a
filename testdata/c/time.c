// ranks: 1
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    time_t leap = 1709210096;
    struct tm date = *gmtime(&leap);
    char text[80];
    size_t length = strftime(text, sizeof text, "%A %d %B %Y %I:%M:%S %p, day %j, %Z", &date);
    printf("%zu %s %zu\n", length, text, strftime(text + 70, 5, "%F", &date));
    printf("%s", asctime(&date));
    date.tm_mday += 400;
    printf("%.0f", difftime(timegm(&date), leap));
    printf(" %d %d %d %d\n", date.tm_year, date.tm_mon, date.tm_mday, date.tm_wday);
    printf("round trip %d\n", mktime(localtime(&leap)) == leap);

    struct timeval before, after;
    struct timespec start, end, pause = {0, 20000000};
    gettimeofday(&before, NULL);
    clock_gettime(CLOCK_MONOTONIC, &start);
    usleep(10000);
    nanosleep(&pause, NULL);
    clock_gettime(CLOCK_MONOTONIC, &end);
    gettimeofday(&after, NULL);
    printf("slept %d %d\n", (after.tv_sec - before.tv_sec) * 1000000 + after.tv_usec - before.tv_usec >= 30000,
           end.tv_sec - start.tv_sec + 1e-9 * (end.tv_nsec - start.tv_nsec) >= 0.0299);
    printf("%d %d %ld\n", time(NULL) > 1600000000, clock() >= 0, (long)CLOCKS_PER_SEC);
    struct rusage usage;
    struct tms used;
    getrusage(RUSAGE_SELF, &usage);
    times(&used);
    printf("%zu %ld %ld\n", sizeof usage, usage.ru_nswap, (long)used.tms_cutime);
    return 0;
}

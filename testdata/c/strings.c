// ranks: 1
#define _GNU_SOURCE
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

static int sign(int x) { return (x > 0) - (x < 0); }

int main(void) {
    char a[32], b[8];
    strcat(strcpy(a, "message"), " passing");
    printf("%s %zu %zu\n", a, strlen(a), strnlen(a, 4));
    strncpy(b, "ab", sizeof b);
    printf("%d %d %s\n", b[2], b[7], strncat(b, "cdefgh", 3));
    printf("%d %d %d %d\n", sign(strcmp(a, "message")), strncmp(a, "mess", 4), strcasecmp("MPI", "mpi"), sign(memcmp("a\377", "ab", 2)));
    printf("%s|%s|%s|%s|%d\n", strchr(a, 's'), strrchr(a, 's'), strstr(a, "pass"), strpbrk(a, "gp"), strchr(a, 'z') == NULL);
    printf("%td %zu %zu %td\n", strchr(a, 0) - a, strspn(a, "ems"), strcspn(a, " "), (char *)memchr(a, 'g', 10) - a);
    memmove(a + 2, a, 7);
    memset(a, '-', 2);
    puts(a);
    char list[] = ",one,,two three,", *save, *copy = strdup(list), *cursor = copy;
    for (char *word = strtok(list, ", "); word; word = strtok(NULL, ", ")) printf("<%s>", word);
    for (char *field; (field = strsep(&cursor, ","));) printf("[%s]", field);
    char pair[] = "k=v";
    printf(" %s", strtok_r(pair, "=", &save));
    printf(" %s\n", strtok_r(NULL, "=", &save));
    free(copy);
    copy = strndup("truncate", 5);
    printf("%s %td %s\n", copy, stpcpy(b, "abc") - b, strerror(2));
    free(copy);
    int counts[8] = {0};
    for (int c = EOF; c < 256; c++) {
        counts[0] += !!isalpha(c), counts[1] += !!isdigit(c), counts[2] += !!isspace(c), counts[3] += !!ispunct(c);
        counts[4] += !!isprint(c), counts[5] += !!isxdigit(c), counts[6] += !!iscntrl(c), counts[7] += toupper(c) != tolower(c);
    }
    for (int i = 0; i < 8; i++) printf("%d ", counts[i]);
    printf("%d %d\n", isalpha('a'), isdigit('1'));
    wchar_t wide[8];
    wcscat(wcscpy(wide, L"fo"), L"ur");
    printf("%zu %d\n", wcslen(wide), wcscmp(wide, L"four"));
    return 0;
}

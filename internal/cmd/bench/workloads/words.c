// Strings: build N lines, split them, and count the words that a dictionary holds.
#include <ctype.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *dictionary[] = {"send", "receive", "rank", "barrier", "scatter", "gather", "reduce", "tag"};

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = atoi(argv[1]);
    long counts[9] = {0}, totals[9];
    for (int i = rank; i < n; i += size) {
        char line[80];
        sprintf(line, "The %s of RANK %d, ", dictionary[i % 8], i);
        strcat(line, dictionary[i / 8 % 8]);
        for (char *p = line; *p; p++) *p = tolower(*p);
        for (char *word = strtok(line, " ,"); word; word = strtok(NULL, " ,")) {
            int w = 0;
            while (w < 8 && strcmp(word, dictionary[w]) != 0) w++;
            counts[w] += isdigit(word[0]) ? atoi(word) % 10 : strlen(word);
        }
    }
    MPI_Reduce(counts, totals, 9, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    for (int w = 0; rank == 0 && w < 9; w++) printf("%ld\n", totals[w]);
    MPI_Finalize();
    return 0;
}

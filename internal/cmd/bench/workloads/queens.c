// Calls, branches and small arrays: count the N-queens solutions.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int is_safe(const int *column, int row, int col) {
    for (int r = 0; r < row; r++)
        if (column[r] == col || abs(column[r] - col) == row - r) return 0;
    return 1;
}

static long count(int *column, int row, int n) {
    if (row == n) return 1;
    long found = 0;
    for (int col = 0; col < n; col++)
        if (is_safe(column, row, col)) {
            column[row] = col;
            found += count(column, row + 1, n);
        }
    return found;
}

int main(int argc, char **argv) {
    int rank, size, column[32];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = atoi(argv[1]);
    long part = 0, total = 0;
    for (column[0] = rank; column[0] < n; column[0] += size) part += count(column, 1, n);
    MPI_Reduce(&part, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%ld\n", total);
    MPI_Finalize();
    return 0;
}

// A stencil with halo exchange: an N by N plate relaxed for STEPS sweeps.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = atoi(argv[1]), steps = atoi(argv[2]), rows = n / size;
    int up = rank > 0 ? rank - 1 : MPI_PROC_NULL, down = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    double (*u)[n] = calloc(rows + 2, sizeof *u), (*next)[n] = calloc(rows + 2, sizeof *next);
    for (int i = 0; i < rows + 2; i++) u[i][0] = next[i][0] = 100;
    for (int step = 0; step < steps; step++) {
        MPI_Sendrecv(u[1], n, MPI_DOUBLE, up, 0, u[rows + 1], n, MPI_DOUBLE, down, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(u[rows], n, MPI_DOUBLE, down, 1, u[0], n, MPI_DOUBLE, up, 1,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int i = 1; i <= rows; i++)
            for (int j = 1; j < n - 1; j++)
                next[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
        double (*swap)[n] = u;
        u = next;
        next = swap;
    }
    double part = 0, heat = 0;
    for (int i = 1; i <= rows; i++)
        for (int j = 0; j < n; j++) part += u[i][j];
    MPI_Reduce(&part, &heat, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%.2f\n", heat);
    free(u);
    free(next);
    MPI_Finalize();
    return 0;
}

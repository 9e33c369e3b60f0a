// Heavy printing: rank 0 gathers N values and prints a line for each.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int share = atoi(argv[1]) / size;
    double *mine = malloc(share * sizeof(double)), *all = malloc(share * size * sizeof(double));
    for (int i = 0; i < share; i++) mine[i] = (rank * share + i) / 7.0;
    MPI_Gather(mine, share, MPI_DOUBLE, all, share, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < share * size; i++)
        printf("row %6d from rank %d: %12.4f %g %s\n", i, i / share, all[i], all[i] * all[i], i % 2 ? "odd" : "even");
    MPI_Finalize();
    return 0;
}

// Collective cost: ROUNDS of a broadcast, a ring shift and an all-reduce.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int rounds = atoi(argv[1]);
    long total = 1;
    for (int i = 0; i < rounds; i++) {
        long seed = total % 1000, mine, theirs;
        MPI_Bcast(&seed, 1, MPI_LONG, i % size, MPI_COMM_WORLD);
        mine = seed + rank;
        MPI_Sendrecv(&mine, 1, MPI_LONG, (rank + 1) % size, 0, &theirs, 1, MPI_LONG,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Allreduce(&theirs, &total, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0) printf("%ld\n", total);
    MPI_Finalize();
    return 0;
}

// Point-to-point cost: ROUNDS round trips of COUNT doubles.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int rounds = atoi(argv[1]), count = atoi(argv[2]);
    double *ball = calloc(count, sizeof *ball);
    for (int i = 0; i < rounds; i++) {
        if (rank == 0) {
            MPI_Send(ball, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(ball, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else if (rank == 1) {
            MPI_Recv(ball, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            ball[count - 1] += 1;
            MPI_Send(ball, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        }
    }
    if (rank == 0) printf("%.0f\n", ball[count - 1]);
    free(ball);
    MPI_Finalize();
    return 0;
}

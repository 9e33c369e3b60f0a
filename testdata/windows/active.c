// ranks: 4
// Fences, and post, start, complete and wait.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int rank, size, cells[6] = {0};
    MPI_Win win;
    MPI_Datatype apart;
    MPI_Group all, left, right;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int next = (rank + 1) % size, before = (rank + size - 1) % size, pair[2] = {rank, 10 + rank};
    MPI_Type_vector(2, 1, 2, MPI_INT, &apart);
    MPI_Type_commit(&apart);
    MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);

    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    MPI_Put(pair, 2, MPI_INT, next, 0, 1, apart, win);
    MPI_Accumulate(&pair[1], 1, MPI_INT, 0, 3, 1, MPI_INT, MPI_SUM, win);
    cells[1] = 100 + rank; // beside the places that are written, so no race
    MPI_Win_fence(0, win);
    MPI_Get(&cells[4], 1, MPI_INT, next, 1, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    MPI_Get(&cells[5], 1, MPI_INT, next, 4, 1, MPI_INT, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    printf("fence %d: %d %d %d %d %d %d\n", rank, cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]);

    MPI_Win_get_group(win, &all);
    MPI_Group_incl(all, 1, &before, &left);
    MPI_Group_incl(all, 1, &next, &right);
    for (int round = 0; round < 3; round++) {
        int got, done = 0;
        cells[1] += round;
        MPI_Win_post(left, 0, win);
        MPI_Win_start(right, 0, win);
        MPI_Put(&round, 1, MPI_INT, next, 0, 1, MPI_INT, win);
        MPI_Get(&got, 1, MPI_INT, next, 1, 1, MPI_INT, win);
        MPI_Win_complete(win);
        if (round == 1) MPI_Win_wait(win);
        else while (!done) MPI_Win_test(win, &done);
        printf("round %d: %d %d\n", rank, cells[0], got);
    }
    MPI_Win_free(&win);
    MPI_Finalize();
}

// ranks: 3
// Locks, atomic calls, requests and a dynamic window. The target only waits in barriers.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Win win;
    MPI_Request request;
    int rank, *cells, one = 1, zero = 0, value, old, sum = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(world, &rank);
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, world, &cells, &win);
    cells[0] = cells[1] = cells[2] = 0;
    cells[3] = 40 + rank;
    MPI_Barrier(world);

    for (int i = 0; i < 5; i++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
        MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        MPI_Win_flush(0, win);
        value++;
        MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        MPI_Win_unlock(0, win);
    }
    MPI_Barrier(world);
    MPI_Win_lock_all(0, win);
    MPI_Fetch_and_op(&one, &value, MPI_INT, 0, 1, MPI_SUM, win);
    MPI_Compare_and_swap(&one, &zero, &old, MPI_INT, 0, 2, win);
    MPI_Win_flush_all(win);
    MPI_Reduce((int[]){value + 100 * old}, &sum, 1, MPI_INT, MPI_SUM, 0, world);
    MPI_Rget(&value, 1, MPI_INT, (rank + 1) % 3, 3, 1, MPI_INT, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("rget %d: %d\n", rank, value);
    MPI_Win_unlock_all(win);
    MPI_Barrier(world);
    if (rank == 0) printf("counted %d %d %d, fetched %d\n", cells[0], cells[1], cells[2], sum);
    MPI_Win_free(&win);

    MPI_Aint address;
    volatile int flag = 0;
    MPI_Win_create_dynamic(MPI_INFO_NULL, world, &win);
    MPI_Win_attach(win, (int *)&flag, sizeof flag);
    MPI_Get_address((int *)&flag, &address);
    MPI_Bcast(&address, 1, MPI_AINT, 0, world);
    if (rank == 1) {
        for (volatile int delay = 0; delay < 100000; delay++) {}
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
        MPI_Put(&one, 1, MPI_INT, 0, address, 1, MPI_INT, win);
        MPI_Win_unlock(0, win);
    }
    while (rank == 0 && !flag) MPI_Iprobe(MPI_ANY_SOURCE, 0, world, &old, MPI_STATUS_IGNORE);
    printf("flag %d: %d\n", rank, flag);
    MPI_Barrier(world);
    MPI_Win_detach(win, (int *)&flag);
    MPI_Win_free(&win);
    MPI_Finalize();
}

// ranks: 5
// Ways to make a communicator, and collectives between two groups.
#include <mpi.h>
#include <stdio.h>

static int rank;

static void show(const char *what, MPI_Comm *comm) {
    int own = -1, sum = -1;
    if (*comm != MPI_COMM_NULL) {
        MPI_Comm_rank(*comm, &own);
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, *comm);
        MPI_Comm_free(comm);
    }
    printf("%s %d: rank %d, sum %d\n", what, rank, own, sum);
}

int main(void) {
    MPI_Comm world = MPI_COMM_WORLD, made, half, inter;
    MPI_Group all, some;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(world, &rank);
    MPI_Comm_group(world, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{4, 0, -2}}, &some);
    MPI_Comm_create(world, some, &made);
    show("create", &made);
    if (rank % 2 == 0) MPI_Comm_create_group(world, some, 7, &made);
    show("create_group", &made);
    MPI_Comm_split_type(world, rank ? MPI_COMM_TYPE_SHARED : MPI_UNDEFINED, -rank, MPI_INFO_NULL, &made);
    show("split_type", &made);
    MPI_Comm_idup(world, &made, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    show("idup", &made);

    int low = rank < 2, got[3] = {0}, six[6] = {rank, 1, 2, 3, 4, 10 * rank};
    MPI_Comm_split(world, low, rank, &half);
    MPI_Intercomm_create(half, 0, world, low ? 2 : 0, 1, &inter);
    MPI_Gather(&rank, 1, MPI_INT, got, 1, MPI_INT, !low ? 1 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL, inter);
    printf("gather %d: %d %d %d\n", rank, got[0], got[1], got[2]);
    MPI_Reduce_scatter_block(six, got, low ? 3 : 2, MPI_INT, MPI_SUM, inter);
    printf("reduce_scatter %d: %d %d %d\n", rank, got[0], got[1], got[2]);
    MPI_Comm_split(inter, rank == 4 ? 5 : rank % 2, 0, &made);
    show("inter split", &made);
    MPI_Intercomm_merge(inter, low, &made);
    show("merge", &made);
    show("inter", &inter);
    show("half", &half);
    MPI_Group_free(&some);
    MPI_Group_free(&all);
    MPI_Finalize();
}

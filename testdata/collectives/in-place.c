// ranks: 5
// MPI_IN_PLACE wherever MPI allows it.
#include <mpi.h>
#include <stdio.h>

enum { P = 5, ROOT = 3 };
static int rank, a[2 * P];

static void fill(void) {
    for (int i = 0; i < 2 * P; i++) a[i] = 100 * rank + i;
}

static void show(const char *what, int n) {
    char line[200];
    int at = sprintf(line, "%s %d:", what, rank);
    for (int i = 0; i < n; i++) at += sprintf(line + at, " %d", a[i]);
    puts(line);
    fill();
}

int main(void) {
    MPI_Comm world = MPI_COMM_WORLD;
    int counts[P] = {1, 0, 2, 1, 3}, displs[P] = {9, 0, 1, 7, 3}, ones[P] = {1, 1, 1, 1, 1}, odd[P] = {1, 3, 5, 7, 9};
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(world, &rank);
    void *input = rank == ROOT ? MPI_IN_PLACE : a;
    fill();
    MPI_Gather(input, 2, MPI_INT, a, 2, MPI_INT, ROOT, world);
    show("gather", 2 * P);
    MPI_Gatherv(input, counts[rank], MPI_INT, a, counts, displs, MPI_INT, ROOT, world);
    show("gatherv", 2 * P);
    MPI_Scatter(a, 2, MPI_INT, input, 2, MPI_INT, ROOT, world);
    show("scatter", 3);
    MPI_Scatterv(a, counts, displs, MPI_INT, input, counts[rank], MPI_INT, ROOT, world);
    show("scatterv", 3);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, a, 2, MPI_INT, world);
    show("allgather", 2 * P);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, a, counts, displs, MPI_INT, world);
    show("allgatherv", 2 * P);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, a, 2, MPI_INT, world);
    show("alltoall", 2 * P);
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, a, ones, odd, MPI_INT, world);
    show("alltoallv", 2 * P);
    MPI_Reduce(input, a, 2, MPI_INT, MPI_SUM, ROOT, world);
    show("reduce", 3);
    MPI_Allreduce(MPI_IN_PLACE, a, 2, MPI_INT, MPI_MAX, world);
    show("allreduce", 3);
    MPI_Scan(MPI_IN_PLACE, a, 2, MPI_INT, MPI_SUM, world);
    show("scan", 3);
    MPI_Exscan(MPI_IN_PLACE, a, 2, MPI_INT, MPI_SUM, world);
    show("exscan", rank == 0 ? 0 : 3);
    MPI_Reduce_scatter_block(MPI_IN_PLACE, a, 2, MPI_INT, MPI_SUM, world);
    show("reduce_scatter_block", 2);
    MPI_Reduce_scatter(MPI_IN_PLACE, a, counts, MPI_INT, MPI_SUM, world);
    show("reduce_scatter", counts[rank]);
    MPI_Finalize();
}

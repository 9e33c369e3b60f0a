// ranks: 2
#include <mpi.h>
#include <stdio.h>

// show prints a type's bounds, and which of the numbers 0 to 47 it picks.
static void show(const char *name, MPI_Datatype type, int count) {
    int from[48], to[48], n, size, integers, addresses, types, combiner;
    MPI_Aint lb, extent, true_lb, true_extent;
    MPI_Status status;
    for (int i = 0; i < 48; i++) from[i] = i;
    MPI_Type_commit(&type);
    MPI_Sendrecv(from + 8, count, type, 0, 0, to, 48, MPI_INT, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_count(&status, MPI_INT, &n);
    MPI_Type_size(type, &size);
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_true_extent(type, &true_lb, &true_extent);
    MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    printf("%s: size %d, bounds %ld+%ld, data %ld+%ld, made from %d %d %d:", name, size, lb, extent, true_lb, true_extent, integers, addresses, types);
    for (int i = 0; i < n; i++) printf(" %d", to[i] - 8);
    printf("\n");
    MPI_Type_free(&type);
}

static void constructors(void) {
    MPI_Datatype t, column;
    int lengths[] = {2, 0, 1}, starts[] = {5, 9, -2};
    MPI_Aint bytes[] = {20, 36, -8};
    MPI_Type_contiguous(3, MPI_INT, &t), show("contiguous", t, 2);
    MPI_Type_vector(3, 2, -3, MPI_INT, &t), show("vector", t, 2);
    MPI_Type_create_hvector(2, 1, 12, MPI_2INT, &t), show("hvector", t, 2);
    MPI_Type_indexed(3, lengths, starts, MPI_INT, &t), show("indexed", t, 2);
    MPI_Type_create_hindexed(3, lengths, bytes, MPI_INT, &t), show("hindexed", t, 1);
    MPI_Type_create_indexed_block(3, 2, starts, MPI_INT, &t), show("indexed block", t, 1);
    MPI_Type_create_hindexed_block(3, 1, bytes, MPI_INT, &t), show("hindexed block", t, 1);
    MPI_Type_vector(3, 1, 4, MPI_INT, &column);
    MPI_Type_create_resized(column, 0, sizeof(int), &t), show("resized", t, 3);
    MPI_Type_dup(column, &t), show("dup", t, 1);
    MPI_Type_free(&column);
    int sizes[] = {5, 7}, part[] = {2, 3}, corner[] = {1, 2}, grid[] = {2, 2};
    int ways[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}, blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, 2};
    MPI_Type_create_subarray(2, sizes, part, corner, MPI_ORDER_C, MPI_INT, &t), show("subarray", t, 1);
    MPI_Type_create_subarray(2, sizes, part, corner, MPI_ORDER_FORTRAN, MPI_INT, &t), show("subarray, Fortran", t, 1);
    for (int rank = 0; rank < 4; rank++) {
        MPI_Type_create_darray(4, rank, 2, sizes, ways, blocks, grid, MPI_ORDER_C, MPI_INT, &t), show("darray", t, 1);
        MPI_Type_create_darray(4, rank, 2, sizes, ways, blocks, grid, MPI_ORDER_FORTRAN, MPI_INT, &t), show("darray, Fortran", t, 1);
    }
}

// A struct type may span separate variables, from the first of them or from MPI_BOTTOM.
static void separate_variables(int rank) {
    double a = rank ? 0 : 1.5, b = rank ? 0 : 2.5;
    int n = rank ? 0 : 7, ones[] = {1, 1, 1};
    MPI_Aint at[3];
    MPI_Datatype t, types[] = {MPI_DOUBLE, MPI_DOUBLE, MPI_INT};
    MPI_Get_address(&a, &at[0]), MPI_Get_address(&b, &at[1]), MPI_Get_address(&n, &at[2]);
    MPI_Type_create_struct(3, ones, at, types, &t), MPI_Type_commit(&t);
    MPI_Bcast(MPI_BOTTOM, 1, t, 0, MPI_COMM_WORLD), MPI_Type_free(&t);
    a += rank, b += rank, n += rank;
    for (int i = 2; i >= 0; i--) at[i] = MPI_Aint_diff(at[i], at[0]);
    MPI_Type_create_struct(3, ones, at, types, &t), MPI_Type_commit(&t);
    MPI_Bcast(&a, 1, t, 1, MPI_COMM_WORLD), MPI_Type_free(&t);
    printf("rank %d has %g %g %d\n", rank, a, b, n);
}

static void packing(void) {
    unsigned char bytes[16];
    short in[] = {0x0102, 0x0304}, out[2];
    MPI_Aint position = 0;
    MPI_Pack_external("external32", in, 2, MPI_SHORT, bytes, sizeof bytes, &position);
    printf("external32: %ld bytes, %d %d %d %d\n", position, bytes[0], bytes[1], bytes[2], bytes[3]);
    position = 0;
    MPI_Unpack_external("external32", bytes, 4, &position, out, 2, MPI_SHORT);
    printf("and back: %x %x\n", out[0], out[1]);
}

int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) constructors(), packing();
    MPI_Barrier(MPI_COMM_WORLD);
    separate_variables(rank);
    MPI_Finalize();
}

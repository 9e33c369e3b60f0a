// ranks: 5
// An op that does not commute, on a struct, also while its rank waits for something else.
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>

typedef struct { double scale; int digits; } Number;

static void concatenate(void *in, void *inout, int *len, MPI_Datatype *type) {
    Number *left = in, *right = inout;
    for (int i = 0; i < *len; i++)
        right[i] = (Number){left[i].scale * right[i].scale, left[i].digits * (int)right[i].scale + right[i].digits};
}

int main(void) {
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Datatype type, parts[] = {MPI_DOUBLE, MPI_INT};
    MPI_Aint offsets[] = {offsetof(Number, scale), offsetof(Number, digits)};
    MPI_Op op;
    MPI_Request request;
    int rank, token = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(world, &rank);
    MPI_Type_create_struct(2, (int[]){1, 1}, offsets, parts, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(concatenate, 0, &op);
    Number mine[2] = {{10, rank + 1}, {10, 9 - rank}}, got[2];

    MPI_Reduce(mine, got, 2, type, op, 3, world);
    if (rank == 3) printf("reduce %d %d\n", got[0].digits, got[1].digits);
    MPI_Scan(mine, got, 2, type, op, world);
    printf("scan %d: %d %d\n", rank, got[0].digits, got[1].digits);
    MPI_Reduce_local(mine, got, 1, type, op);
    printf("local %d: %d\n", rank, got[0].digits);

    MPI_Iallreduce(mine, got, 2, type, op, world, &request);
    if (rank == 1) MPI_Recv(&token, 1, MPI_INT, 4, 0, world, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 4) MPI_Send(&token, 1, MPI_INT, 1, 0, world);
    printf("iallreduce %d: %d %d\n", rank, got[0].digits, got[1].digits);

    MPI_Op_free(&op);
    MPI_Type_free(&type);
    MPI_Finalize();
}

// ranks: 2
#include <mpi.h>
#include <stdio.h>

static void receiver(void) {
    int a[3], flag, count, index, indices[3];
    MPI_Request r[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status s, statuses[3];
    MPI_Message message;

    MPI_Testany(3, r, &index, &flag, &s);
    MPI_Waitsome(3, r, &count, indices, statuses);
    printf("no requests: %d %d %d %d\n", flag, index == MPI_UNDEFINED, count == MPI_UNDEFINED, s.MPI_TAG == MPI_ANY_TAG);
    MPI_Recv(a, 3, MPI_INT, MPI_PROC_NULL, 5, MPI_COMM_WORLD, &s);
    MPI_Get_count(&s, MPI_INT, &count);
    printf("no rank: %d %d %d\n", s.MPI_SOURCE == MPI_PROC_NULL, s.MPI_TAG == MPI_ANY_TAG, count);

    MPI_Irecv(a, 1, MPI_INT, 0, 99, MPI_COMM_WORLD, &r[0]);
    MPI_Cancel(&r[0]);
    MPI_Wait(&r[0], &s);
    MPI_Test_cancelled(&s, &flag);
    printf("cancelled: %d\n", flag);

    MPI_Mprobe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &s);
    MPI_Datatype two;
    MPI_Type_contiguous(2, MPI_INT, &two);
    MPI_Type_commit(&two);
    MPI_Get_count(&s, two, &count);
    MPI_Get_elements(&s, two, &index);
    MPI_Type_free(&two);
    MPI_Mrecv(a, 3, MPI_INT, &message, &s);
    printf("reserved: tag %d, %d %d, last %d\n", s.MPI_TAG, count == MPI_UNDEFINED, index, a[2]);

    MPI_Recv_init(a, 1, MPI_INT, 0, 2, MPI_COMM_WORLD, &r[1]);
    for (int round = 0; round < 3; round++) {
        MPI_Start(&r[1]);
        do MPI_Request_get_status(r[1], &flag, &s); while (!flag);
        printf("round %d: %d\n", round, a[0]);
        MPI_Waitsome(3, r, &count, indices, statuses);
        printf("done %d: %d at %d, kept %d\n", round, count, indices[0], r[1] != MPI_REQUEST_NULL);
    }
    MPI_Request_free(&r[1]);
}

static void sender(void) {
    int a[3] = {1, 2, 3}, size;
    char space[MPI_BSEND_OVERHEAD + sizeof a], *back;
    MPI_Request r;
    MPI_Buffer_attach(space, sizeof space);
    MPI_Bsend(a, 3, MPI_INT, 1, 1, MPI_COMM_WORLD);
    MPI_Buffer_detach(&back, &size);
    printf("detached: %d %d\n", back == space, size == sizeof space);
    MPI_Ssend_init(a, 1, MPI_INT, 1, 2, MPI_COMM_WORLD, &r);
    for (int round = 0; round < 3; round++) {
        a[0] = 10 * round;
        MPI_Startall(1, &r);
        MPI_Wait(&r, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&r);
}

int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) sender(); else receiver();
    MPI_Finalize();
}

// ranks: 2
#include <mpi.h>
#include <stdio.h>

static void show(const char *what, int code, int expected) {
    int class;
    MPI_Error_class(code, &class);
    printf("%s: %s\n", what, class == expected ? "as the standard says" : "wrong");
}

static void handler(MPI_Comm *comm, int *code, ...) { show("handler", *code, MPI_ERR_RANK); }

int main(void) {
    int rank, a[4] = {1, 2, 3, 4};
    MPI_Comm copy;
    MPI_Errhandler mine;
    MPI_Request request;
    MPI_Status status;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    if (rank == 0) {
        show("rank", MPI_Send(a, 1, MPI_INT, 7, 0, copy), MPI_ERR_RANK);
        show("tag", MPI_Send(a, 1, MPI_INT, 1, -5, copy), MPI_ERR_TAG);
        show("count", MPI_Send(a, -1, MPI_INT, 1, 0, copy), MPI_ERR_COUNT);
        show("type", MPI_Send(a, 1, MPI_DATATYPE_NULL, 1, 0, copy), MPI_ERR_TYPE);
        show("buffer", MPI_Send(NULL, 1, MPI_INT, 1, 0, copy), MPI_ERR_BUFFER);
        show("comm", MPI_Send(a, 1, MPI_INT, 1, 0, MPI_COMM_NULL), MPI_ERR_COMM);
        show("success", MPI_Send(a, 4, MPI_INT, 1, 0, copy), MPI_SUCCESS);
        MPI_Send(a, 4, MPI_INT, 1, 0, copy);
    } else {
        show("truncation", MPI_Recv(a, 2, MPI_INT, 0, 0, copy, &status), MPI_ERR_TRUNCATE);
        MPI_Irecv(a, 2, MPI_INT, 0, 0, copy, &request);
        show("waitall", MPI_Waitall(1, &request, &status), MPI_ERR_IN_STATUS);
        show("its status", status.MPI_ERROR, MPI_ERR_TRUNCATE);
        MPI_Comm_create_errhandler(handler, &mine);
        MPI_Comm_set_errhandler(copy, mine);
        MPI_Errhandler_free(&mine);
        show("after the handler", MPI_Send(a, 1, MPI_INT, 7, 0, copy), MPI_ERR_RANK);
    }
    MPI_Comm_free(&copy);
    MPI_Finalize();
}

// Indexed heap arrays: an N by N product, split by rows.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = atoi(argv[1]), rows = n / size;
    double *a = malloc(sizeof *a * rows * n), *b = malloc(sizeof *b * n * n);
    double *c = malloc(sizeof *c * rows * n), part = 0, sum = 0;
    for (int i = 0; i < rows * n; i++) a[i] = (rank * rows * n + i) % 7;
    if (rank == 0)
        for (int i = 0; i < n * n; i++) b[i] = i % 5;
    MPI_Bcast(b, n * n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < n; j++) {
            double dot = 0;
            for (int k = 0; k < n; k++) dot += a[i * n + k] * b[k * n + j];
            c[i * n + j] = dot;
        }
    for (int i = 0; i < rows * n; i++) part += c[i];
    MPI_Reduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%.0f\n", sum);
    free(a);
    free(b);
    free(c);
    MPI_Finalize();
    return 0;
}

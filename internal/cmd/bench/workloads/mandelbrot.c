// Loops that end early: the Mandelbrot set on an N by N grid.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = atoi(argv[1]);
    long steps = 0, total = 0;
    for (int row = rank; row < n; row += size)
        for (int column = 0; column < n; column++) {
            float cx = -2 + 3.0f * column / n, cy = -1.5f + 3.0f * row / n, x = 0, y = 0;
            int i = 0;
            while (i < 255 && x * x + y * y < 4) {
                float t = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = t;
                i++;
            }
            steps += i;
        }
    MPI_Reduce(&steps, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%ld\n", total);
    MPI_Finalize();
    return 0;
}

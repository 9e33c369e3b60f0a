// A grid of char: STEPS generations of the game of life on an N by N torus.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static char **new_grid(int rows, int columns) {
    char **grid = malloc(rows * sizeof *grid);
    for (int r = 0; r < rows; r++) grid[r] = calloc(columns, 1);
    return grid;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = atoi(argv[1]), steps = atoi(argv[2]), rows = n / size;
    int up = (rank + size - 1) % size, down = (rank + 1) % size, alive = 0, total = 0;
    char **now = new_grid(rows + 2, n), **next = new_grid(rows + 2, n);
    for (int r = 1; r <= rows; r++)
        for (int c = 0; c < n; c++) now[r][c] = ((rank * rows + r) * 31 + c * c * 17) % 7 < 3;
    for (int step = 0; step < steps; step++) {
        MPI_Sendrecv(now[1], n, MPI_CHAR, up, 0, now[rows + 1], n, MPI_CHAR, down, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(now[rows], n, MPI_CHAR, down, 1, now[0], n, MPI_CHAR, up, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int r = 1; r <= rows; r++)
            for (int c = 0; c < n; c++) {
                int left = (c + n - 1) % n, right = (c + 1) % n;
                int around = now[r - 1][left] + now[r - 1][c] + now[r - 1][right] + now[r][left] + now[r][right] +
                             now[r + 1][left] + now[r + 1][c] + now[r + 1][right];
                next[r][c] = around == 3 || (around == 2 && now[r][c]);
            }
        char **old = now;
        now = next;
        next = old;
    }
    for (int r = 1; r <= rows; r++)
        for (int c = 0; c < n; c++) alive += now[r][c];
    MPI_Reduce(&alive, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%d\n", total);
    MPI_Finalize();
    return 0;
}

// Library calls: N random points, and a trapezoid rule over sin and exp.
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static double f(double x) { return sin(x) * exp(-x / 4); }

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = atoi(argv[1]);
    unsigned seed = rank + 1;
    double parts[2] = {0, 0}, totals[2], width = 10.0 / n;
    for (int i = rank; i < n; i += size) {
        double x = (double)rand_r(&seed) / RAND_MAX, y = (double)rand_r(&seed) / RAND_MAX;
        if (pow(x, 2) + pow(y, 2) <= 1) parts[0]++;
        parts[1] += (f(i * width) + f((i + 1) * width)) * width / 2;
    }
    MPI_Reduce(parts, totals, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%.6f %.8f\n", 4 * totals[0] / n, totals[1]);
    MPI_Finalize();
    return 0;
}

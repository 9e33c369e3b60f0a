// Structs through pointers: N bodies attract each other for STEPS steps.
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double x, y, z; } Vector;
typedef struct { Vector at, speed; double mass; } Body;

static void attract(Body *body, const Body *other, double dt) {
    Vector d = {other->at.x - body->at.x, other->at.y - body->at.y, other->at.z - body->at.z};
    double square = d.x * d.x + d.y * d.y + d.z * d.z + 0.01;
    double pull = dt * other->mass / (square * sqrt(square));
    body->speed.x += d.x * pull;
    body->speed.y += d.y * pull;
    body->speed.z += d.z * pull;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = atoi(argv[1]), steps = atoi(argv[2]), share = n / size;
    Body *bodies = calloc(n, sizeof(Body)), *mine = bodies + rank * share;
    for (int i = 0; i < n; i++) {
        bodies[i].at = (Vector){i % 7, i % 11, i % 13};
        bodies[i].mass = 1 + i % 3;
    }
    for (int step = 0; step < steps; step++) {
        for (Body *b = mine; b < mine + share; b++)
            for (int j = 0; j < n; j++) attract(b, &bodies[j], 0.01);
        for (Body *b = mine; b < mine + share; b++) {
            b->at.x += 0.01 * b->speed.x;
            b->at.y += 0.01 * b->speed.y;
            b->at.z += 0.01 * b->speed.z;
        }
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DOUBLE, bodies, 7 * share, MPI_DOUBLE, MPI_COMM_WORLD);
    }
    if (rank == 0) printf("%.6f %.6f\n", bodies[0].at.x, bodies[n - 1].at.z);
    MPI_Finalize();
    return 0;
}

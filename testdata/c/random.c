// ranks: 3
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("%d unseeded %d", rank, rand());
    printf(" %.17g\n", drand48());
    srand(rank * 2000000000u);
    for (int i = 0; i < 1000; i++) rand();
    printf("%d rand %d", rank, rand());
    srandom(rank + 7);
    printf(" random %ld", random());
    unsigned seed = rank;
    printf(" rand_r %d", rand_r(&seed));
    printf(" %u %d\n", seed, RAND_MAX);
    srand48(-rank);
    printf("%d drand48 %.17g", rank, drand48());
    printf(" %ld", lrand48());
    printf(" %ld", mrand48());
    unsigned short own[3] = {1, 2, rank};
    printf(" %.17g", erand48(own));
    printf(" %ld\n", nrand48(own));
    return MPI_Finalize();
}

// C++ vectors: each rank sieves its part of the numbers below N.
#include <cstdlib>
#include <iostream>
#include <mpi.h>
#include <vector>
using namespace std;

static vector<int> primes_between(int low, int high) {
    vector<char> composite(high - low, 0);
    for (int p = 2; p * p < high; p++)
        for (int multiple = max(p * p, (low + p - 1) / p * p); multiple < high; multiple += p) composite[multiple - low] = 1;
    vector<int> primes;
    for (int i = max(low, 2); i < high; i++)
        if (!composite[i - low]) primes.push_back(i);
    return primes;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int share = atoi(argv[1]) / size;
    long sum = 0, total = 0;
    for (int p : primes_between(rank * share, (rank + 1) * share)) sum += p;
    MPI_Reduce(&sum, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) cout << total << endl;
    MPI_Finalize();
    return 0;
}

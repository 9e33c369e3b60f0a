// ranks: 1
// Lambdas capture by value and by reference.
#include <algorithm>
#include <iostream>
#include <mpi.h>
#include <string>
#include <vector>
using namespace std;

auto adder(int n) {
    return [n](int x) { return x + n; };
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    vector<int> v{9, 1, 6, 4}, order{0, 1, 2, 3};
    sort(order.begin(), order.end(), [&](int a, int b) { return v[a] < v[b]; });
    for_each(order.begin(), order.end(), [&v](int i) { cout << v[i] << ' '; });

    int step = 2, total = 0, table[2] = {5, 6};
    string name = "old";
    auto early = [=]() { return name + to_string(step); };
    auto mixed = [&, step](int x) { total += x * step + table[1]; };
    step = 100;
    name = "new";
    mixed(1);
    mixed(2);
    auto copy = early;
    cout << copy() << ' ' << total << ' ' << adder(3)(4) << '\n';

    int count = 0;
    generate(v.begin(), v.end(), [count]() mutable { return count++; });
    auto outer = [&](int a) { return [&](int b) { return a + b + step; }(1); };
    cout << v[3] << ' ' << count << ' ' << outer(10) << '\n';
    MPI_Finalize();
}

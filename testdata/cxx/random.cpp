// ranks: 1
// Seeded engines and distributions give the numbers that GCC's library gives.
#include <iostream>
#include <random>
using namespace std;

#define DRAW(engine) { \
    uniform_int_distribution<int> die(1, 6); \
    uniform_int_distribution<long> wide(-5000000000, 5000000000); \
    uniform_real_distribution<> real(-1.0, 1.0); \
    uniform_real_distribution<float> single; \
    normal_distribution<double> normal(10, 2); \
    bernoulli_distribution coin(0.5); \
    exponential_distribution<double> wait(3); \
    cout << #engine << ' ' << engine(); \
    for (int i = 0; i < 3; i++) \
        cout << ' ' << die(engine) << ' ' << wide(engine) << ' ' << real(engine) << ' ' << single(engine) \
             << ' ' << normal(engine) << ' ' << coin(engine) << ' ' << wait(engine); \
    cout << endl; }

int main()
{
    mt19937 unseeded, twister(42);
    mt19937_64 longer{7};
    default_random_engine plain;
    for (int i = 0; i < 2000; i++) twister(), longer();
    DRAW(unseeded) DRAW(twister) DRAW(longer) DRAW(plain)
    random_device device;
    plain.seed(device());
    cout << (device() != device()) << endl;
}

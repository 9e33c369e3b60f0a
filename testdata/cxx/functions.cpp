// ranks: 1
// Overloading, default arguments, references, lambdas and algorithms.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <iostream>
#include <numeric>
#include <string>
#include <thread>
#include <vector>
using namespace std;

constexpr int length = 2 * 3;
using Real = double;
struct Point { int x, y; };
enum Axis { across, down };

const char *kind(int) { return "int"; }
const char *kind(double) { return "double"; }
const char *kind(const char *) { return "text"; }
const char *kind(Axis) { return "axis"; }
const char *kind(const Point &) { return "point"; }
const char *kind(const vector<int> &, int = 0) { return "vector"; }
const char *usage(vector<int> &) { return "mutable"; }
const char *usage(const vector<int> &) { return "const"; }
const char *usage(char *) { return "mutable"; }
const char *usage(const char *) { return "const"; }
const int &lower(const int &a, const int &b) { return a < b ? a : b; }

int scaled(int x, int by = length, int plus = 1);
int scaled(int x, int by, int plus) { return x * by + plus; }
void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
int sum(int (&a)[length]) { return accumulate(begin(a), end(a), 0); }
auto half(int n) { return n / 2.0; }
bool byY(const Point &a, const Point &b) { return a.y < b.y; }
Point mirrored(Point p) { return {p.y, p.x}; }

int main()
{
    cout << kind('c') << kind(1) << kind(down) << kind(1.f) << kind("s") << kind(Point{1, 2}) << kind(vector<int>()) << endl;
    vector<int> open;
    char text[] = "text";
    cout << usage(open) << usage(vector<int>(1)) << usage(text) << usage("text") << lower(4, 3) << endl;
    cout << scaled(2) << ' ' << scaled(2, 3) << ' ' << half(3) << ' ' << Real(7) / 2 << ' ' << int(2.9) << endl;
    cout << abs(-2.5) << ' ' << abs(-3) << ' ' << sizeof(sqrt(2.0f)) << sizeof('a') << sizeof(1 < 2) << endl;
    int a = 1, b = 2, &r = a;
    swap(a, b), swap(&a, &b), r += 10;
    int &smaller = a < b ? a : b;
    ++smaller *= 2;
    cout << a << ' ' << b << ' ' << max(a, b) << min<double>(a, 0.5) << max({1, 5, 3}) << min(string("b"), string("a")) << endl;

    int numbers[length] = {5, 3, 9, 1, 3, 7};
    sort(numbers, numbers + length, greater<int>());
    for (int x : numbers) cout << x;
    cout << ' ' << sum(numbers) << ' ' << count(numbers, numbers + length, 3) << endl;
    vector<int> v(40);
    iota(v.begin(), v.end(), 0);
    transform(v.begin(), v.end(), v.begin(), [](int x) { return x * 17 % 23; });
    cout << *max_element(v.begin(), v.end()) << ' ' << min_element(v.begin() + 1, v.end()) - v.begin() << endl;
    sort(v.begin(), v.end(), [](int x, int y) -> bool { return x > y; });
    v.erase(unique(v.begin(), v.end()), v.end());
    reverse(v.begin(), v.end());
    cout << v.size() << is_sorted(v.begin(), v.end()) << ' ' << *lower_bound(v.begin(), v.end(), 9) << binary_search(v.begin(), v.end(), 30) << endl;
    for (vector<int>::iterator it = v.begin(); it != v.begin() + 3; ++it) cout << *it;
    cout << ' ' << accumulate(v.begin(), v.end(), 0.5) << ' ' << inner_product(v.begin(), v.end(), v.begin(), 0) << endl;

    vector<Point> points = {{1, 9}, {2, 4}, mirrored({6, 3})};
    sort(points.begin(), points.end(), byY);
    for (auto &p : points) cout << p.x;
    int order[] = {1, 2, 3};
    do cout << ' ' << order[0] << order[1] << order[2];
    while (next_permutation(order, order + 3));
    cout << endl;

    auto start = chrono::steady_clock::now();
    this_thread::sleep_for(chrono::milliseconds(20));
    chrono::duration<double> took = chrono::steady_clock::now() - start;
    cout << (took.count() >= 0.02) << ' ' << chrono::duration_cast<chrono::milliseconds>(chrono::seconds(2) + chrono::microseconds(1500)).count() << endl;
}

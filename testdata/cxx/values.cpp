// ranks: 1
// Vectors, strings and structs that hold them are copied by value.
#include <array>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

struct Node {
    string name = "leaf";
    int weight = 7;
    vector<Node> children;
};

struct Grid { vector<double> rows[2]; int id; };

typedef vector<vector<int>> Matrix;

void show(const vector<int> &v)
{
    for (int x : v) cout << x << ' ';
    cout << "(" << v.size() << ")\n";
}

vector<int> doubled(vector<int> v)
{
    for (auto &x : v) x *= 2;
    return v;
}

Matrix identity(int n)
{
    Matrix m(n, vector<int>(n));
    for (int i = 0; i < n; i++) m[i][i] = 1;
    return m;
}

int count(const Node &n)
{
    int total = n.weight;
    for (const Node &child : n.children) total += count(child);
    return total;
}

int &largest(vector<int> &v)
{
    size_t best = 0;
    for (size_t i = 1; i < v.size(); i++)
        if (v[i] > v[best]) best = i;
    return v[best];
}

vector<string> names = {"ann", "bo"};
const string greeting = "hello " + names[1];

int main()
{
    vector<int> a = {3, 1, 4}, b = a;
    b[0] = 9;
    show(a), show(b), show(doubled(a)), show(a), show({5, 6});
    int *kept = a.data();
    a = b;
    cout << "same memory " << (kept == a.data()) << ", equal " << (a == b) << ", less " << (a < doubled(a)) << endl;
    largest(a) = -1;
    a.push_back(a[0]);
    a.insert(a.begin() + 1, 8);
    a.insert(a.end(), b.begin(), b.end());
    a.erase(a.begin());
    a.insert(a.begin(), 2, 7);
    a.pop_back();
    show(a);
    a.resize(2), a.resize(4, 5), a.resize(5);
    show(a);
    a.assign(3, 2), swap(a, b), show(a), show(b);
    a.swap(b), a.clear();
    cout << "empty " << a.empty() << " front " << b.front() << " back " << b.back() << " at " << b.at(1) << endl;

    Matrix m = identity(3), n = m;
    n[1].push_back(6);
    n.push_back({7, 8});
    m[0] = n[1];
    for (auto &row : m) show(row);
    for (auto row : n) show(row);
    cout << "of a temporary " << identity(4)[2].size() << ' ' << identity(2)[1][1] << endl;

    Node root{"root", 1, {}};
    root.children.resize(2);
    root.children[0].children.push_back(root);
    Node copy = root;
    copy.children[1].weight = 100;
    cout << root.name << ' ' << root.children[1].name << ' ' << count(root) << ' ' << count(copy) << endl;

    Grid g = {{{1.5}, {2.5, 3.5}}, 4}, h;
    h = g;
    g.rows[1][0] = 0;
    cout << "grid " << h.rows[1][0] << ' ' << h.id << endl;

    Node *heap = new Node[3];
    heap[2].name += "y";
    int *numbers = new int[4]{1, 2}, *one = new int(5);
    cout << heap[2].name << heap[0].weight << ' ' << numbers[1] << numbers[3] << *one << endl;
    delete[] heap;
    delete[] numbers;
    delete one;

    vector<pair<int, string>> pairs;
    pairs.push_back(make_pair(2, "two"));
    pairs.emplace_back(1, "one");
    pairs.push_back({3, "three"});
    for (const auto &p : pairs) cout << p.first << '=' << p.second << ';';
    cout << (pairs[1] < pairs[0]) << endl;

    array<int, 3> fixed = {4, 5, 6}, other = fixed;
    other[0] = 0;
    for (int x : fixed) cout << x;
    for (int x : {7, 8}) cout << x;
    cout << ' ' << other.size() << other[0] << ' ' << greeting << endl;

    vector<int> moved = std::move(b);
    const vector<int> &lasting = doubled(moved);
    show(b), show(lasting);
    for (int i = 0; i < 3; i++) {
        static vector<int> seen(1, 42);
        string skipped = "x" + to_string(i);
        if (i == 1) continue;
        seen.push_back(i);
        show(seen);
    }
}

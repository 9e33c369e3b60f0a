// ranks: 1
// Maps, sets, queues and stacks, and the iterators that are not pointers.
#include <algorithm>
#include <iostream>
#include <iterator>
#include <map>
#include <mpi.h>
#include <numeric>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <unordered_map>
#include <vector>
using namespace std;

void show(const map<string, int> &counts) {
    for (map<string, int>::const_iterator it = counts.begin(); it != counts.end(); ++it) cout << it->first << '=' << (*it).second << ' ';
    cout << counts.size() << '\n';
}

void maps() {
    map<string, int> counts;
    istringstream in("to be or not to be");
    for (string word; in >> word;) counts[word]++;
    int &kept = counts["to"];
    auto found = counts.find("or");
    counts["a"] = counts["zz"] + 5;
    kept += 10;
    cout << (++found)->first << counts.count("be") << (counts.find("x") == counts.end()) << counts.at("a") << '\n';
    map<string, int> copy = counts;
    for (auto it = counts.begin(); it != counts.end();) {
        if (it->second < 2) counts.erase(it++);
        else it++;
    }
    show(counts);
    cout << copy.insert({"be", 7}).second << copy.insert(make_pair("c", 7)).second << copy.erase("zz") << '\n';
    copy.emplace("d", 8);
    show(copy);
    vector<pair<string, int>> sorted(copy.begin(), copy.end());
    sort(sorted.begin(), sorted.end(), [](const pair<string, int> &a, const pair<string, int> &b) { return a.second > b.second; });
    cout << sorted[0].first << '\n';

    unordered_map<int, vector<int>> edges = {{1, {2, 3}}};
    edges[1].push_back(4);
    for (auto &entry : edges) cout << entry.first << entry.second.size() << '\n';
    for (auto &[word, count] : counts) count += word.size();
    auto [where, added] = counts.insert({"be", 0});
    cout << where->second << added << '\n';

    set<int> s = {5, 1, 3, 1};
    s.insert(2);
    for (int x : s) cout << x;
    cout << *s.lower_bound(4) << *s.upper_bound(2) << *s.begin() << *--s.end() << s.empty() << '\n';
    map<pair<int, int>, set<int>> cells;
    cells[{1, 2}] = s;
    cout << (cells[{1, 2}] == s) << (cells[{0, 0}] == s) << cells.cbegin()->first.first << '\n';
}

void queues() {
    queue<int> q;
    stack<string> s;
    priority_queue<int> high;
    priority_queue<pair<int, int>, vector<pair<int, int>>, greater<pair<int, int>>> low;
    for (int x : {4, 9, 1, 7, 3, 8}) {
        q.push(x);
        s.push(to_string(x));
        high.push(x);
        low.emplace(x, -x);
    }
    for (; !q.empty(); q.pop(), s.pop(), high.pop(), low.pop())
        cout << q.front() << q.back() << q.size() << s.top() << high.top() << low.top().second << ' ';
    cout << '\n';
}

void iterators() {
    vector<int> a{3, 12, 1, 7, 5, 11, 2, 9, 4, 10}, b{2, 6}, both;
    sort(a.rbegin(), a.rend());
    merge(a.rbegin(), a.rend(), b.begin(), b.end(), back_inserter(both));
    copy(both.begin(), both.end(), ostream_iterator<int>(cout, ","));
    for (vector<int>::reverse_iterator it = b.rbegin(); it != b.rend(); it++) cout << *it;
    string text = "abc";
    cout << string(text.rbegin(), text.rend()) << '\n';
}

enum Side { LEFT, RIGHT };

auto algorithms(int n) -> int {
    vector<int> v{5, 1, 9, 2, 9, 7, 3};
    auto [low, high] = minmax_element(v.begin(), v.end());
    cout << low - v.begin() << high - v.begin() << *--v.end() << lcm(4, 6) << ' ';
    auto middle = partition(v.begin(), v.end(), [](int x) { return x < 4; });
    copy_backward(v.begin(), middle, middle + 1);
    for (int x : v) cout << x;
    int grid[n][n], count = 0, *spare = new (nothrow) int[n];
    for (auto &row : grid)
        for (int &cell : row) cell = count++;
    delete[] spare;
    return grid[n - 1][Side::RIGHT];
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    maps();
    queues();
    iterators();
    cout << algorithms(3) << endl;
    vector<int> unused;
    MPI_Bcast(&unused.front(), 0, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Finalize();
}

// ranks: 1; fault: out-of-bounds; line: 9
#include <vector>

int main()
{
    std::vector<int> v;
    for (int i = 0; i < 5; i++) v.push_back(i);
    v.pop_back();
    return v[v.size()];
}

// ranks: 1; fault: out-of-bounds; line: 8
#include <vector>

int main()
{
    std::vector<int> v;
    v.reserve(4);
    v[0] = 1;
}

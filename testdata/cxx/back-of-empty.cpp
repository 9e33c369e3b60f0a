// ranks: 1; fault: out-of-bounds; line: 7
#include <vector>

int main()
{
    std::vector<int> v;
    return v.back();
}

// ranks: 1; fault: invalid-pointer; line: 8
#include <cstdio>
#include <string>

int main()
{
    const char *name = ("part" + std::to_string(1)).c_str();
    puts(name);
}

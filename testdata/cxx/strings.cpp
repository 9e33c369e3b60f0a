// ranks: 1
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

static std::vector<std::string> split(const std::string &text, char at = ',')
{
    std::vector<std::string> parts;
    std::istringstream in(text);
    for (std::string part; std::getline(in, part, at);) parts.push_back(part);
    return parts;
}

int main()
{
    std::string empty, s = "message", t("passing"), line(3, '-');
    printf("[%s] %zu %d\n", empty.c_str(), empty.size(), empty[0]);
    std::cout << s + ' ' + t + "!" << line << '<' + s << "(" + t << '\n';
    s += s, s += '.', s += "txt";
    s[0] = 'M';
    std::cout << s << ' ' << s.find("age") << ' ' << s.rfind('s') << ' ' << s.find('z') << ' ' << s.find("age", 5) << '\n';
    std::cout << s.substr(7, 3) << ' ' << s.substr(s.find_last_of(".") + 1) << ' ' << s.find_first_not_of("Mes") << '\n';
    s.erase(3, 8).insert(1, "__").replace(0, 1, "mm").append(2, '!').push_back('?');
    std::cout << s << ' ' << s.length() << ' ' << s.back() << '\n';
    std::cout << (s == t) << (t < s) << (t != "passing") << ("a" < t) << (t.compare("pass") > 0) << '\n';
    std::reverse(t.begin(), t.end());
    std::transform(t.begin(), t.end(), t.begin(), ::toupper);
    t.erase(std::remove(t.begin(), t.end(), 'S'), t.end());
    std::cout << t << '\n';
    t = 'x', t.resize(3, 'y');
    std::cout << t << std::stoi(" 42abc") + std::stod("0.5") << ' ' << std::to_string(1.5) << std::to_string(-7L) << '\n';

    auto words = split("pear,fig,,apple");
    std::sort(words.begin(), words.end());
    for (const auto &word : words) std::cout << '"' << word << '"';
    std::cout << split("a b", ' ').size() << '\n';

    std::stringstream both;
    both << "12 " << 3.25 << " word x";
    int n;
    double x;
    char c;
    both >> n >> x >> s >> c;
    std::cout << n << '|' << x << '|' << s << '|' << c << '|' << bool(both >> n) << both.eof() << n << '\n';
    both.str("");
    both.clear();
    both << "again " << 1;
    std::cout << both.str() << '\n';
    std::istringstream bad("oops 99999999999");
    bad >> n;
    std::cout << "bad " << n << bad.fail();
    bad.clear();
    bad >> s >> n;
    std::cout << ' ' << n << !bad << '\n';
}

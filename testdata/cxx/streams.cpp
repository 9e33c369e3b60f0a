// ranks: 1
#include <iomanip>
#include <iostream>
#include <limits>
#include <string>
using namespace std;

enum Colour { red, green };
enum class Side : char { left = 'l', right = 'r' };

static ostream &label(ostream &out, const char *name) { return out << name << ": "; }

int main()
{
    ios_base::sync_with_stdio(false);
    cin.tie(nullptr);
    label(cout, "plain") << 1.0 / 3 << ' ' << 1e10 << ' ' << 2.5f << ' ' << 'c' << ' ' << true << ' ' << -5L << ' ' << 4000000000u << endl;
    label(cout, "fields") << setw(5) << 42 << '|' << left << setw(5) << "ab" << '|' << right << setfill('*') << setw(4) << 'x' << endl;
    label(cout, "sign") << internal << showpos << setw(6) << 12 << noshowpos << setfill(' ') << right << endl;
    label(cout, "bases") << hex << 255 << ' ' << showbase << uppercase << -1 << ' ' << oct << 8 << dec << nouppercase << ' ' << 9 << endl;
    label(cout, "floats") << fixed << setprecision(2) << 3.14159 << ' ' << scientific << 1234.5 << ' ' << defaultfloat << 1234.5 << endl;
    cout.precision(10);
    cout.setf(ios::fixed, ios::floatfield);
    cout.width(15);
    cout << 2.0 / 3 << ' ' << cout.precision() << endl;
    cout.unsetf(ios::floatfield);
    label(cout, "others") << boolalpha << (1 < 2) << ' ' << green << ' ' << static_cast<char>(Side::right) << endl;
    label(cout, "limits") << numeric_limits<int>::max() << ' ' << numeric_limits<short>::min() << ' ' << numeric_limits<double>::epsilon() << endl;

    int count, sum = 0;
    string name;
    cin >> count;
    cin.ignore(numeric_limits<streamsize>::max(), '\n');
    getline(cin, name);
    for (int x; cin >> x;) sum += x;
    cout << count << " [" << name << "] " << sum << ' ' << cin.eof() << endl;
}

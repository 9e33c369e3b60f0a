// ranks: 1
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum colour { RED, GREEN = 5, BLUE };
typedef struct point { short x; double y; char name[5]; } Point;
struct shape { Point corners[2]; union { int sides; float radius; }; unsigned filled : 1, layer : 4; int depth : 3; };
struct packet { int length; char data[]; };
typedef int (*Operation)(int, int);

static int add(int a, int b) { return a + b; }
static int subtract(a, b) int a, b; { return a - b; }
static Operation choose(bool plus) { return plus ? add : &subtract; }
static Point moved(Point p) { p.x++; return p; }
static int counter(void) { static int calls = 10; return calls++; }

int table[][3] = {{1, 2}, [2] = {7, 8, 9}}, *middle = &table[2][1];
const char *names[] = {[RED] = "red", [BLUE] = "bl" "ue"};
struct shape square = {.corners[1] = {3, 4.5, "top"}, .sides = 4, 1, 9, -2};
_Static_assert(sizeof(Point) == 24, "layout");

int main(void) {
    printf("%zu %zu %zu %zu\n", sizeof(struct shape), offsetof(Point, name), sizeof(struct packet), sizeof table);
    printf("%d %d %s %d %zu\n", table[0][2], *middle, names[BLUE], names[GREEN] == NULL, sizeof names / sizeof *names);
    square.layer += 9;
    printf("%s %d %d %d %d\n", square.corners[1].name, square.sides, square.filled, square.layer, square.depth);
    Point p = square.corners[1], q = moved(p);
    printf("%d %d %d\n", p.x, q.x, moved((Point){.x = 41}).x);
    Operation operations[] = {add, subtract};
    printf("%d %d %d\n", choose(true)(2, 3), (*choose(false))(2, 3), operations[1](9, 1));
    counter();
    printf("%d %s\n", counter(), __func__);
    union { float f; unsigned u; unsigned char bytes[4]; } pun = {1.0f};
    printf("%x %d\n", pun.u, pun.bytes[3]);
    int flat[2][2] = {1, 2, 3}, *literal = (int[]){4, 5, 6};
    char text[8] = "a\tb\x41\101";
    printf("%d %d %d %s %d\n", flat[1][0], flat[1][1], literal[2], text, text[7]);
    return 0;
}

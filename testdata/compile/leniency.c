// ranks: 1
// What gcc 12 only warns about.
#include <mpi.h>

char *strcpy();
double sqrt(double);
static counter = 2;

static MPI_Comm world = MPI_COMM_WORLD;
static const struct { MPI_Datatype type; const char *name; } types[] = {{MPI_INT, "int"}, {MPI_DOUBLE, "double"}};

twice(n) { return 2 * n; }
double mean(a, b) float a; char b; { return (a + b) / 2; }
void ignore() {}
int early();

main(argc, argv) char **argv;
{
    char text[8];
    const int fixed = 1;
    int *loose = &fixed, extra[2] = {1, 2, 3};
    unsigned *sign = extra;
    long address = text;
    MPI_Request request = 0;
    MPI_Init(&argc, &argv);
    strcpy(address, "old");
    ignore(counter++);
    printf("%s %d %g %d %u %d %d %g\n", text, twice(counter), mean(1.5, 2), *loose, sign[1], below(3), early(4), sqrt(4));
    for (int i = 0; i < 2; i++)
        switch (types[i].type) {
        case MPI_INT: puts("an int"); break;
        default: puts(types[i].name);
        }
    printf("%d %d %d\n", world == MPI_COMM_WORLD, (MPI_Comm)(long)world != MPI_COMM_NULL, !request);
    MPI_Finalize();
}

int below(int n) { return n + 1; }
int early(int n) { return n - 1; }

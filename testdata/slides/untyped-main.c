// ranks: 2
#include "mpi.h"
#include <stdio.h>

int main( argc, argv )
{
    int me;
    MPI_Init( &argc, &argv );
    MPI_Comm_rank( MPI_COMM_WORLD, &me );
    printf( "rank %d is here\n", me );
    MPI_Finalize();
    return 0;
}

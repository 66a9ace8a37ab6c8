#include "mpi_watch.h"

#include "support.h"

static long communicators, datatypes, requests, collectives;

/* A count below zero means that a call which makes such objects is missing here. */
void require_no_mpi_objects(void)
{
    REQUIRE(!communicators && !datatypes && !requests,
            "%ld communicators, %ld datatypes and %ld requests are left", communicators, datatypes,
            requests);
}

long take_collective_count(void)
{
    const long count = collectives;
    collectives = 0;
    return count;
}

#define WATCH(name, tally, parameters, arguments) \
    int MPI_##name parameters                     \
    {                                             \
        tally;                                    \
        return PMPI_##name arguments;             \
    }

/* clang-format off */
WATCH(Comm_dup, communicators++; collectives++, (MPI_Comm a, MPI_Comm *b), (a, b))
WATCH(Comm_split_type, communicators++; collectives++,
      (MPI_Comm a, int b, int c, MPI_Info d, MPI_Comm *e), (a, b, c, d, e))
WATCH(Cart_create, communicators++; collectives++,
      (MPI_Comm a, int b, const int c[], const int d[], int e, MPI_Comm *f), (a, b, c, d, e, f))
WATCH(Cart_sub, communicators++; collectives++, (MPI_Comm a, const int b[], MPI_Comm *c), (a, b, c))
WATCH(Comm_free, communicators--, (MPI_Comm *a), (a))

WATCH(Type_create_hvector, datatypes++,
      (int a, int b, MPI_Aint c, MPI_Datatype d, MPI_Datatype *e), (a, b, c, d, e))
WATCH(Type_create_darray, datatypes++,
      (int a, int b, int c, const int d[], const int e[], const int f[], const int g[], int h,
       MPI_Datatype i, MPI_Datatype *j), (a, b, c, d, e, f, g, h, i, j))
WATCH(Type_free, datatypes--, (MPI_Datatype *a), (a))

WATCH(Isend, requests++, (const void *a, int b, MPI_Datatype c, int d, int e, MPI_Comm f,
      MPI_Request *g), (a, b, c, d, e, f, g))
WATCH(Irecv, requests++, (void *a, int b, MPI_Datatype c, int d, int e, MPI_Comm f,
      MPI_Request *g), (a, b, c, d, e, f, g))
WATCH(Wait, requests -= *a != MPI_REQUEST_NULL, (MPI_Request *a, MPI_Status *b), (a, b))

WATCH(Allreduce, collectives++, (const void *a, void *b, int c, MPI_Datatype d, MPI_Op e,
      MPI_Comm f), (a, b, c, d, e, f))
WATCH(Bcast, collectives++, (void *a, int b, MPI_Datatype c, int d, MPI_Comm e), (a, b, c, d, e))
WATCH(Allgather, collectives++, (const void *a, int b, MPI_Datatype c, void *d, int e,
      MPI_Datatype f, MPI_Comm g), (a, b, c, d, e, f, g))
/* clang-format on */

#ifndef HBLOCK_BASE_COMM_H
#define HBLOCK_BASE_COMM_H

#include "base/error.h"

struct hblock_comm {
#ifdef HBLOCK_WITH_MPI
    MPI_Comm mpi;
    MPI_Comm node; /* The ranks that share this one's memory. */
#endif
    hblock_host host; /* Without MPI. */
    int rank, size;
    int core_sharers; /* Ranks that may run on a core of this one's, itself included. */
    int node_ranks;
    int file_ranks; /* The most that may use a file at once, or 0. */
};

/* hblock_comm_agree, in a form that shows static analysis that a local failure stays one. */
static inline hblock_status agree(const hblock_comm *comm, hblock_status status,
                                  hblock_error *error)
{
    const hblock_status agreed = hblock_comm_agree(comm, status, error);
    return agreed != HBLOCK_OK ? agreed : status;
}

/* Collective. */
hblock_status comm_require_same(const hblock_comm *comm, uint64_t fingerprint,
                                const char *complaint, hblock_error *error);
/* Collective. True if `condition` holds on every rank. */
bool comm_all(const hblock_comm *comm, bool condition);
/* Collective. The sum over the ranks of this node. */
double comm_node_sum(const hblock_comm *comm, double value);
/* Collective. Runs `use` on every rank, in turns if the ranks at a file are limited, and agrees. */
hblock_status comm_use_file(const hblock_comm *comm,
                            hblock_status (*use)(void *context, hblock_error *error), void *context,
                            hblock_error *error);
static inline int node_ranks(const hblock_comm *comm)
{
    return comm ? comm->node_ranks : 1;
}
/* The threads to use. If none are `asked` for, `sharers` ranks share this process's cores. */
int thread_count(int asked, int sharers);

/* Collective. Completes a communicator whose ranks can already talk, and moves it to the heap. A
 * failure, the caller's `status` included, closes it. */
hblock_status comm_finish(hblock_comm *made, hblock_status status, hblock_comm **comm,
                          hblock_error *error);

#endif

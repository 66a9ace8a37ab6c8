#include "base/comm.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/transport.h"

#include <sched.h>
#include <stdlib.h>

#define MAX_THREADS 256

int hblock_comm_rank(const hblock_comm *comm)
{
    return comm ? comm->rank : 0;
}

int hblock_comm_size(const hblock_comm *comm)
{
    return comm ? comm->size : 1;
}

static cpu_set_t usable_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        CPU_ZERO(&cores);
    return cores;
}

int thread_count(int asked, int sharers)
{
    const cpu_set_t cores = usable_cores();
    const int64_t wanted = clamp64(asked > 0 ? asked : CPU_COUNT(&cores) / sharers, 1, MAX_THREADS);
    return (int)(wanted > 1 ? min64(wanted, threads_that_fit()) : 1);
}

hblock_status hblock_comm_limit_file_ranks(hblock_comm *comm, int most, hblock_error *error)
{
    TRY(comm_require_same(comm, (uint64_t)most, "the ranks gave different limits", error));
    if (most < 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a limit of %d ranks is negative", most);
    if (comm)
        comm->file_ranks = most;
    return HBLOCK_OK;
}

/* Neighbouring ranks, which tend to share a node and its link, go in different turns. */
hblock_status comm_use_file(const hblock_comm *comm,
                            hblock_status (*use)(void *context, hblock_error *error), void *context,
                            hblock_error *error)
{
    const int turns = comm && comm->file_ranks ? (int)ceil_div(comm->size, comm->file_ranks) : 1;
    for (int turn = 0; turn < turns; turn++)
        TRY(agree(comm, hblock_comm_rank(comm) % turns == turn ? use(context, error) : HBLOCK_OK,
                  error));
    return HBLOCK_OK;
}

static hblock_status count_sharers(hblock_comm *comm, hblock_error *error)
{
    const cpu_set_t cores = usable_cores();
    double users[CPU_SETSIZE + 1]; /* The last entry counts the ranks. */
    for (int core = 0; core <= CPU_SETSIZE; core++)
        users[core] = core == CPU_SETSIZE || CPU_ISSET(core, &cores);
    TRY(transport_reduce(comm, true, HBLOCK_REDUCE_SUM, users, CPU_SETSIZE + 1, error));
    comm->node_ranks = (int)users[CPU_SETSIZE];
    comm->core_sharers = 1;
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && users[core] > comm->core_sharers)
            comm->core_sharers = (int)users[core];
    return HBLOCK_OK;
}

hblock_status comm_finish(hblock_comm *made, hblock_status status, hblock_comm **comm,
                          hblock_error *error)
{
    if (status == HBLOCK_OK)
        status = count_sharers(made, error);
    hblock_comm *kept = malloc(sizeof *kept);
    status = agree(made, kept ? status : FAIL_MEMORY(error), error);
    if (status != HBLOCK_OK) {
        transport_close(made);
        free(kept);
        return status;
    }
    *kept = *made;
    *comm = kept;
    return HBLOCK_OK;
}

void hblock_comm_destroy(hblock_comm **comm)
{
    if (*comm)
        transport_close(*comm);
    free(*comm);
    *comm = NULL;
}

hblock_status hblock_comm_agree(const hblock_comm *comm, hblock_status status, hblock_error *error)
{
    if (hblock_comm_size(comm) == 1)
        return status;
    /* The second entry finds out whether any rank succeeded. */
    double lowest[2] = {status != HBLOCK_OK ? comm->rank : comm->size, status != HBLOCK_OK};
    TRY(transport_reduce(comm, false, HBLOCK_REDUCE_MIN, lowest, 2, error));
    const int first = (int)lowest[0];
    if (first == comm->size)
        return HBLOCK_OK;

    hblock_error shared = {status, "the call failed"};
    if (error && comm->rank == first)
        error_set(&shared, status, lowest[1] > 0 ? "%s" : "%s (on rank %d)", error->message, first);
    TRY(transport_broadcast(comm, first, &shared, sizeof shared, error));
    if (error)
        *error = shared;
    return shared.status;
}

hblock_status comm_require_same(const hblock_comm *comm, uint64_t fingerprint,
                                const char *complaint, hblock_error *error)
{
    if (hblock_comm_size(comm) == 1)
        return HBLOCK_OK;
    uint64_t bits[2] = {fingerprint, ~fingerprint};
    TRY(transport_reduce(comm, false, HBLOCK_REDUCE_OR, bits, sizeof bits, error));
    return bits[0] & bits[1] ? FAIL(error, HBLOCK_ERROR_MISMATCH, "%s", complaint) : HBLOCK_OK;
}

bool comm_all(const hblock_comm *comm, bool condition)
{
    double all = condition;
    return (hblock_comm_size(comm) == 1 ||
            transport_reduce(comm, false, HBLOCK_REDUCE_MIN, &all, 1, NULL) == HBLOCK_OK) &&
           all > 0;
}

double comm_node_sum(const hblock_comm *comm, double value)
{
    if (hblock_comm_size(comm) > 1)
        transport_reduce(comm, true, HBLOCK_REDUCE_SUM, &value, 1, NULL);
    return value;
}

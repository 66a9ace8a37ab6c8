/* What the benchmark's MPI programs share. */
#ifndef HBLOCK_BENCHMARKS_TIMING_H
#define HBLOCK_BENCHMARKS_TIMING_H

#include "base/numbers.h"
#include "haloblock.h"

#include <stdlib.h>

static inline void require(bool condition)
{
    if (!condition)
        abort();
}

static inline int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Collective. A round takes as long as its slowest rank. */
static inline double median(double seconds[], int rounds)
{
    MPI_Allreduce(MPI_IN_PLACE, seconds, rounds, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    qsort(seconds, (size_t)rounds, sizeof *seconds, ascending);
    return seconds[rounds / 2];
}

#endif

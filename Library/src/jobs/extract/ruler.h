/* Finding where a distance from the first point of an axis falls among its points. */
#ifndef HBLOCK_JOBS_EXTRACT_RULER_H
#define HBLOCK_JOBS_EXTRACT_RULER_H

#include "base/numbers.h"

#include <math.h>

typedef struct {
    int64_t cells;       /* 0 on a flat axis. */
    double spacing;      /* If it is even. */
    const double *marks; /* The distance of each point, or NULL if it is even. */
} ruler;

static inline double distance_at(const ruler *along, double index)
{
    if (!along->marks || along->cells == 0)
        return index * along->spacing;
    const int64_t cell = clamp64((int64_t)index, 0, along->cells - 1);
    return along->marks[cell] +
           (index - (double)cell) * (along->marks[cell + 1] - along->marks[cell]);
}

/* A fractional index, which goes on beyond the ends. `cell` is a guess, and becomes the answer. */
static inline double index_near(const ruler *along, double distance, int64_t *cell)
{
    const double *marks = along->marks;
    if (!marks || along->cells == 0)
        return along->cells ? distance / along->spacing : 0;
    int64_t low = distance >= marks[*cell] ? *cell : 0, high = along->cells;
    if (low + 2 < high && distance < marks[low + 2])
        high = low + 2;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(distance < marks[middle] ? &high : &low) = middle;
    }
    *cell = low;
    return (double)low + (distance - marks[low]) / (marks[low + 1] - marks[low]);
}

/* The same, within the ends. */
static inline double index_at(const ruler *along, double distance)
{
    return fmin(fmax(index_near(along, distance, &(int64_t){0}), 0), (double)along->cells);
}

#endif

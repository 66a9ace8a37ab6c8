/* The values of an image, while threads and ranks add their shares to them. */
#ifndef HBLOCK_JOBS_EXTRACT_SHEET_H
#define HBLOCK_JOBS_EXTRACT_SHEET_H

#include "jobs/extract/extract.h"

#include <math.h>

/* How the shares of one value combine. The second and the last give each share a weight. */
typedef enum { SHEET_SUM, SHEET_MEAN, SHEET_LEAST, SHEET_HEAVIEST } sheet_rule;

typedef struct {
    sheet_rule rule;
    int components;
    int64_t width, count;     /* The samples in a row, and all values. */
    double *values, *weights; /* Buffers. Only rules with weights have the second. */
} sheet;

/* What a value is before it has a share. A sum starts at -0, which adding +0 already changes, so
 * NaN stays free for sums that are undefined. */
static inline double no_share(sheet_rule rule)
{
    return rule == SHEET_LEAST ? NAN : -0.0;
}

/* Shares for one component of neighbouring samples in a row. */
typedef struct {
    int64_t column, row, count;
    int component;
    double *values, *weights;
} share_run;

/* Collective. `size` counts the image's points on its two axes. End it even after a failure. */
hblock_status sheet_begin(const hblock_comm *comm, sheet_rule rule, const int64_t size[2],
                          const hblock_output_array *array, sheet *made, hblock_error *error);
/* Any thread may call it. */
void sheet_add(sheet *onto, share_run run);
/* Collective. Gives rank 0's array the shares of all ranks, times `sign`, with NaN where there were
 * none. */
hblock_status sheet_finish(sheet *done, const hblock_comm *comm, const stored_field *field,
                           double sign, hblock_output_array *array, hblock_error *error);
void sheet_end(sheet *done);

#endif

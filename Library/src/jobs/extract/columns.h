/* Reducing a part of a field along one axis. */
#ifndef HBLOCK_JOBS_EXTRACT_COLUMNS_H
#define HBLOCK_JOBS_EXTRACT_COLUMNS_H

#include "jobs/extract/sheet.h"
#include "jobs/extract/sweep.h"

typedef struct {
    sheet_rule rule;
    int axis, component;
    hblock_box box;
    const double *factors; /* For each of the box's samples on that axis. None is 0. */
    double *row;           /* Room for the box's samples on x. */
    /* A share for each column, with the lower of the other axes fastest. */
    double *values, *weights;
} column_shares;

/* Combines each sample times its factor, and passes over those that are missing. The weight of a
 * mean is the sum of the other samples' factors. */
void reduce_columns(const field_part *part, const column_shares *into);

#endif

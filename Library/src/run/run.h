#ifndef HBLOCK_RUN_RUN_H
#define HBLOCK_RUN_RUN_H

#include "base/error.h"
#include "catalog/model.h"
#include "run/scan.h"

struct hblock_file {
    scanned_run scanned;
    int cache_size; /* As in hblock_run_options. */
    catalog *catalog;
    uint64_t edition; /* New with each catalog, so that cached values are never another's. */
};

hblock_status check_step(const hblock_file *file, int step, hblock_error *error);

/* NULL if the step lacks the field. Step -1 is the first that has it. */
const stored_field *stored_field_of(const hblock_file *file, int array_index, int step);

#endif

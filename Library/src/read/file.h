#ifndef HBLOCK_READ_FILE_H
#define HBLOCK_READ_FILE_H

#include "base/error.h"
#include "catalog/model.h"
#include "read/scan.h"

struct hblock_file {
    scanned_run scanned;
    int cache_size; /* As in hblock_run_options. */
    catalog *catalog;
    uint64_t edition; /* New with each catalog, so that cached values are never another's. */
};

hblock_status check_step(const hblock_file *file, int step, hblock_error *error);

#endif

#ifndef HBLOCK_READ_FILE_H
#define HBLOCK_READ_FILE_H

#include "base/error.h"
#include "catalog/model.h"

struct hblock_file {
    arena trees;
    scanned_file *scanned;
    size_t scanned_count;
    catalog *catalog;
    uint64_t edition; /* New with each catalog, so that cached values are never another's. */
};

hblock_status check_step(const hblock_file *file, int step, hblock_error *error);

#endif

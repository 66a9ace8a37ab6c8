/* An open run. Every door has one. */
#ifndef HBLOCK_RUN_RUN_H
#define HBLOCK_RUN_RUN_H

#include "read/reading.h"
#include "run/scan.h"

/* It must not move, as its view points into it. */
struct hblock_file {
    run_settings settings;
    bool keeps_records; /* Steps stay in the order in which they were written. */
    scanned_run scanned;
    catalog *catalog; /* NULL unless it fits the settings. */
    view view;
    chunk_cache *cache;
};

/* With the settings of a list, as for hblock_run_open, and no files yet. */
hblock_status run_create(const char *const settings[], hblock_file **file, hblock_error *error);
/* Scans the files and makes the catalog, if the settings call for it. It is collective if it scans.
 * Call view_choose next. */
hblock_status run_update(hblock_file *file, const hblock_comm *comm, hblock_texts paths,
                         hblock_error *error);
/* Collective. Both of those. */
hblock_status run_open(hblock_file *file, const hblock_comm *comm, hblock_texts paths,
                       hblock_error *error);

static inline reading run_reading(const hblock_file *file, const hblock_comm *comm,
                                  const hblock_read_options *options)
{
    return reading_begin(comm, &file->view, file->cache, options);
}

#endif

/* Scanning the files of a run, each once for the whole job. */
#ifndef HBLOCK_RUN_SCAN_H
#define HBLOCK_RUN_SCAN_H

#include "store/scanned_file.h"

typedef struct {
    scanned_file *items;
    size_t count;
} scanned_run;

/* Collective. Replaces the run, and keeps the scans of files that have not changed. A file that
 * cannot be scanned has its problem noted, and only if all have one is that a failure. */
hblock_status scan_run(const hblock_comm *comm, hblock_texts paths, const run_settings *settings,
                       scanned_run *run, hblock_error *error);
void scanned_run_clear(scanned_run *run);

#endif

/* The two halves of opening a run. A reader keeps the first when the second fails. */
#ifndef HBLOCK_RUN_OPEN_H
#define HBLOCK_RUN_OPEN_H

#include "run/run.h"

/* Collective. Scans the files that are new or have changed. `*file` may be NULL at first. It has no
 * catalog until hblock_run_configure succeeds, and after a failure it is NULL. */
hblock_status file_scan(const hblock_comm *comm, hblock_texts paths,
                        const hblock_run_options *options, hblock_file **file, hblock_error *error);

#endif

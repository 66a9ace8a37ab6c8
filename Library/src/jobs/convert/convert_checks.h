/* Why a copy must not be made: its user may delete the original once it is there. */
#ifndef HBLOCK_JOBS_CONVERT_CONVERT_CHECKS_H
#define HBLOCK_JOBS_CONVERT_CONVERT_CHECKS_H

#include "run/run.h"

/* Refuses an input, another format's name, and an existing file unless it may be overwritten. */
hblock_status check_output(const hblock_file *file, const char *path, bool overwrites,
                           hblock_error *error);
/* Refuses a run from which something was left out that the copy should hold. */
hblock_status check_whole(const hblock_file *file, const hblock_convert_options *wanted,
                          hblock_error *error);

#endif

/* Reading local arrays. */
#ifndef HBLOCK_READ_LOCAL_H
#define HBLOCK_READ_LOCAL_H

#include "read/reading.h"
#include "run/run.h"

/* As hblock_read_block. */
hblock_status read_local_block(reading *shared, const hblock_file *file, int step_index,
                               const char *name, int64_t block, void *values, hblock_error *error);
/* Reads a range of the values of all its blocks, counted as if they lay end to end. */
hblock_status read_local_range(reading *shared, const local_array *local, int64_t first,
                               int64_t count, void *values, hblock_error *error);

#endif

/* Reading local arrays. */
#ifndef HBLOCK_READ_LOCAL_H
#define HBLOCK_READ_LOCAL_H

#include "read/file.h"

/* Of all its blocks, laid end to end. */
hblock_status read_local_range(const step *moment, const local_array *local, int64_t first,
                               int64_t count, void *values, hblock_error *error);

#endif

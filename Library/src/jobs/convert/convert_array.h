/* Copying one array of one step, a tile at a time. */
#ifndef HBLOCK_JOBS_CONVERT_CONVERT_ARRAY_H
#define HBLOCK_JOBS_CONVERT_CONVERT_ARRAY_H

#include "read/read.h"
#include "write/writer.h"

typedef struct {
    const hblock_file *file;
    const hblock_convert_options *options;
    hblock_writer *writer;
    arena memory; /* Of the step under way. */
    arena lasting_memory;
    reading input;
    chunk_cache cache;
} conversion;

/* Collective. */
hblock_status convert_array(conversion *c, const hblock_selection *selection,
                            const sampled_field *field, bool on_cells, hblock_error *error);
/* As the name of one HDF5 object. NULL if memory runs out. */
const char *flat_name(arena *memory, const char *name);

#endif

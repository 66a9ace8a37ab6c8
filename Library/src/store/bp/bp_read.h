/* Reading arrays through ADIOS2, in tiles, so that its copy of the values stays small. */
#ifndef HBLOCK_STORE_BP_BP_READ_H
#define HBLOCK_STORE_BP_BP_READ_H

#include "store/bp/bp_file.h"

typedef struct {
    store_dataset base;
    int64_t moves; /* The file's count when the two below were looked up. */
    adios2_variable *variable;
    adios2_varinfo *blocks;
    scratch memory; /* During a read. */
} bp_array;

hblock_status bp_open_array(store_dataset *opened, hblock_error *error);
void bp_close_array(store_dataset *opened);
hblock_status bp_describe(store_dataset *opened, storage *stored, hblock_error *error);
hblock_status bp_read(store_dataset *opened, const hyperslab_read *wanted, chunk_workers *workers,
                      hblock_error *error);
hblock_status bp_read_whole(store *file, const node *dataset, arena *memory,
                            hblock_attribute *values, hblock_error *error);

#endif

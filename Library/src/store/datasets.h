/* Describing and reading datasets, whatever their container. Messages name the file and dataset. */
#ifndef HBLOCK_STORE_DATASETS_H
#define HBLOCK_STORE_DATASETS_H

#include "store/open_files.h"

typedef struct {
    stored_dataset from;
    hyperslab_read wanted;
    const dataset_map *map; /* NULL, or one that has just been made and covers `wanted`. */
} dataset_read;

hblock_status describe_dataset(open_files *files, stored_dataset from, storage *stored,
                               hblock_error *error);
/* As a driver's `map`. */
hblock_status map_dataset(open_files *files, stored_dataset from, const hyperslab_read *wanted,
                          arena *memory, dataset_map *map, bool *is_mapped, hblock_error *error);
/* Reshaped datasets are passed over. The reads may run at the same time, so their targets must not
 * overlap. All values are in place on return. */
hblock_status read_datasets(open_files *files, const dataset_read reads[], size_t count,
                            read_job *job, hblock_error *error);
/* For a small dataset of numbers or text. */
hblock_status read_whole_dataset(open_files *files, stored_dataset from, arena *memory,
                                 hblock_attribute *values, hblock_error *error);

#endif

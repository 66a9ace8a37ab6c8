/* Zarr 2 and 3, on a file system. */
#ifndef HBLOCK_STORE_ZARR_ZARR_H
#define HBLOCK_STORE_ZARR_ZARR_H

#include "store/store.h"
#include "store/zarr/json.h"

#define ZARR_DIMENSIONS "_ARRAY_DIMENSIONS"

hblock_status zarr_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                        hblock_error *error);

/* These two fail with FORMAT for an array that cannot be read, and the message says why. */

/* Makes the node a dataset with a map. It has the array's attributes already. */
hblock_status zarr_describe_array(arena *memory, const cJSON *array, node *dataset,
                                  hblock_error *error);
/* Gives the map its codecs, its byte order, its order of axes and its shards. */
hblock_status zarr_take_codecs(const cJSON *array, const node *dataset, dataset_map *map,
                               hblock_error *error);

/* A driver's calls. */
hblock_status zarr_map(store_dataset *dataset, const hyperslab_read *wanted, arena *memory,
                       dataset_map *map, bool *is_mapped, hblock_error *error);
hblock_status zarr_read(store_dataset *dataset, const hyperslab_read *wanted,
                        chunk_workers *workers, hblock_error *error);

#endif

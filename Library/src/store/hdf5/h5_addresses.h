/* Asking where a dataset's bytes lie, where the answer is safe and cheap. */
#ifndef HBLOCK_STORE_HDF5_H5_ADDRESSES_H
#define HBLOCK_STORE_HDF5_H5_ADDRESSES_H

#include "store/hdf5/h5_dataset.h"
#include "store/plain_file.h"

/* The file that holds a dataset's values. An external link can lead to another than was opened. */
typedef struct {
    plain_file plain;
    int64_t user_block;
    unsigned btree_capacity; /* 0 if the file's addresses or lengths are not 8 bytes long. */
} h5_holder;

hblock_status h5_find_holder(const h5_dataset *dataset, h5_holder *holder, hblock_error *error);
/*
 * Gives the dataset's map the addresses of all that is wanted, with its places in `memory`. If that
 * would be slow or unsafe, `is_mapped` becomes false.
 */
hblock_status h5_find_addresses(const h5_dataset *dataset, const h5_holder *holder,
                                const hyperslab_read *wanted, arena *memory, dataset_map *map,
                                bool *is_mapped, hblock_error *error);
/* Whether chunks that overhang the dataset's edge skip all filters. Their own masks do not say so.
 */
hblock_status h5_edges_are_unfiltered(const h5_dataset *dataset, bool *are_unfiltered,
                                      hblock_error *error);
bool h5_overhangs(const h5_dataset *dataset, const int64_t origin[]);

#endif

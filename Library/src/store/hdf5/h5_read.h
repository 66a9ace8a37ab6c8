/* Reading a dataset: the choice between the direct path and H5Dread. */
#ifndef HBLOCK_STORE_HDF5_H5_READ_H
#define HBLOCK_STORE_HDF5_H5_READ_H

#include "store/hdf5/h5_dataset.h"

hblock_status h5_read(store_dataset *opened, const hyperslab_read *wanted, chunk_workers *workers,
                      hblock_error *error);
hblock_status h5_read_whole(store *file, const node *dataset, arena *memory,
                            hblock_attribute *values, hblock_error *error);

hblock_status h5_map(store_dataset *opened, const hyperslab_read *wanted, arena *memory,
                     dataset_map *map, bool *is_mapped, hblock_error *error);

#endif

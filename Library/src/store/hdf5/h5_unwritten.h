/* Asking HDF5 what was never written. An answer is negative if HDF5 fails. */
#ifndef HBLOCK_STORE_HDF5_H5_UNWRITTEN_H
#define HBLOCK_STORE_HDF5_H5_UNWRITTEN_H

#include "store/hdf5/h5_dataset.h"

/* What was never written is then that value, and no gap. */
htri_t h5_has_chosen_fill(hid_t creation, const node *dataset);
/* For a dataset that is not virtual. It walks the whole index of chunks. */
htri_t h5_has_gaps(hid_t id, hid_t creation, const node *dataset);
/* A broken index looks so too, which only H5Dread can tell. */
htri_t h5_lacks_chunk(hid_t id, const int64_t origin[], bool has_filters);
/* The same for an open dataset, which is one chunk if it has none. */
htri_t h5_is_unwritten(const h5_dataset *dataset, const int64_t origin[]);

/* The dataset's map, which now knows whether it can have gaps. It has no addresses. */
hblock_status h5_map_of(const h5_dataset *dataset, dataset_map *map, hblock_error *error);
/* Gets a chunk's `size` stored bytes. It fails for one that was never written. */
herr_t h5_fetch_chunk(hid_t dataset, const hsize_t offset[], uint32_t *skipped, char *bytes,
                      size_t size);

#endif

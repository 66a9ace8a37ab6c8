/* Samples that were never written. They are no gap if the writer chose a fill value for them. */
#ifndef HBLOCK_STORE_HDF5_H5_GAPS_H
#define HBLOCK_STORE_HDF5_H5_GAPS_H

#include "store/hdf5/h5_dataset.h"

/* For the scan, once `dataset` has its shape and attributes. Only a field of integers needs the
 * answer before it is read, so nothing else pays for it. */
bool h5_integers_have_gaps(hid_t id, const node *dataset);

/* The dataset's map, which now knows whether it can have gaps. It has no addresses. */
dataset_map h5_map_of(const h5_dataset *dataset);
/* Gets a chunk's `size` stored bytes. It fails for one that was never written. */
herr_t h5_fetch_chunk(hid_t dataset, const hsize_t offset[], uint32_t *skipped, char *bytes,
                      size_t size);
/* Of the chunk at `origin`, or of a whole dataset that has no chunks. A broken index looks so too.
 */
bool h5_is_unwritten(const h5_dataset *dataset, const int64_t origin[]);
/* Lists what no source of a virtual dataset covers, or has written. */
hblock_status h5_list_unmapped(const h5_dataset *dataset, const hyperslab_read *wanted,
                               hblock_error *error);

#endif

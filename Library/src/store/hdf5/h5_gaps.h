/* Samples that were never written. They are no gap if the writer chose a fill value for them. */
#ifndef HBLOCK_STORE_HDF5_H5_GAPS_H
#define HBLOCK_STORE_HDF5_H5_GAPS_H

#include "store/hdf5/h5_dataset.h"

/* For the scan, once `dataset` has its shape and attributes. Only a field of integers needs the
 * answer before it is read, so nothing else pays for it. */
bool h5_integers_have_gaps(hid_t id, const node *dataset);

/* Where `wanted` is to list its gaps, or NULL. */
gap_list *h5_gaps_of(const h5_dataset *dataset, const hyperslab_read *wanted);
/* Of the chunk at `origin`, or of a whole dataset that has no chunks. A broken index looks so too.
 */
bool h5_is_unwritten(const h5_dataset *dataset, const int64_t origin[]);
/* Lists what no source of a virtual dataset covers. */
hblock_status h5_list_unmapped(const h5_dataset *dataset, const hyperslab_read *wanted,
                               hblock_error *error);

#endif

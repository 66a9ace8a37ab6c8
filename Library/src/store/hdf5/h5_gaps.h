/* Gaps that cannot be found one chunk at a time: in a whole dataset, and in a virtual one. */
#ifndef HBLOCK_STORE_HDF5_H5_GAPS_H
#define HBLOCK_STORE_HDF5_H5_GAPS_H

#include "store/hdf5/h5_dataset.h"

/* For the scan, once `dataset` has its shape and attributes. Only a field of integers needs the
 * answer before it is read, so nothing else pays for it. */
bool h5_integers_have_gaps(hid_t id, const node *dataset);

/* Lists what no source of a virtual dataset covers, or has written. */
hblock_status h5_list_unmapped(const h5_dataset *dataset, const hyperslab_read *wanted,
                               hblock_error *error);

#endif

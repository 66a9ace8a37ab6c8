#ifndef HBLOCK_STORE_HDF5_H5_VIRTUAL_H
#define HBLOCK_STORE_HDF5_H5_VIRTUAL_H

#include "store/hdf5/h5.h"
#include "store/hyperslab.h"

/*
 * HDF5 reads a virtual dataset's missing source as fill values, and says nothing. This fails if a
 * source of `wanted` (NULL for all) is missing. Other datasets pass.
 */
hblock_status h5_check_sources(hid_t dataset, const hyperslab_read *wanted, hblock_error *error);

#endif

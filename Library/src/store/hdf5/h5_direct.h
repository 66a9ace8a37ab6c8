/* The direct path's side of HDF5: finding the stored bytes, on the caller's thread. */
#ifndef HBLOCK_STORE_HDF5_H5_DIRECT_H
#define HBLOCK_STORE_HDF5_H5_DIRECT_H

#include "store/hdf5/h5_dataset.h"

hblock_status h5_read_direct(const h5_dataset *dataset, const hyperslab_read *wanted,
                             chunk_workers *workers, hblock_error *error);

#endif

/* Reading through H5Dread, which reads anything. It goes in tiles, so that memory stays bounded. */
#ifndef HBLOCK_STORE_HDF5_H5_REFERENCE_H
#define HBLOCK_STORE_HDF5_H5_REFERENCE_H

#include "store/hdf5/h5_dataset.h"

/* `part` lies within what is wanted, and within one chunk. */
hblock_status h5_read_reference(const h5_dataset *dataset, const hyperslab_read *wanted,
                                const hyperslab *part, read_job *job, hblock_error *error);

#endif

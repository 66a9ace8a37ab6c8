#ifndef HBLOCK_STORE_HDF5_H5_SCAN_H
#define HBLOCK_STORE_HDF5_H5_SCAN_H

#include "store/hdf5/h5_file.h"

hblock_status h5_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                      hblock_error *error);

#endif

#ifndef HBLOCK_STORE_HDF5_H5_SCAN_H
#define HBLOCK_STORE_HDF5_H5_SCAN_H

#include "store/hdf5/h5_file.h"

hblock_status h5_scan(store *file, arena *memory, node **root, hblock_error *error);
/* Fills in a dataset's rank, shape and element. */
hblock_status h5_measure(hid_t dataset, node *measured, hblock_error *error);

#endif

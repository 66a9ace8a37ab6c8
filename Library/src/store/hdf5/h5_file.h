/* An open HDF5 file. It holds no lock. */
#ifndef HBLOCK_STORE_HDF5_H5_FILE_H
#define HBLOCK_STORE_HDF5_H5_FILE_H

#include "store/hdf5/h5.h"
#include "store/store.h"

typedef struct {
    store base;
    hid_t id;
    bool has_writer; /* It is being written with SWMR. */
} h5_file;

hblock_status h5_open(store *file, hblock_error *error);
void h5_close(store *file);

#endif

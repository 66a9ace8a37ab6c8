#ifndef HBLOCK_STORE_HDF5_H5_FILE_H
#define HBLOCK_STORE_HDF5_H5_FILE_H

#include "store/hdf5/h5.h"
#include "store/store.h"

typedef struct {
    store base;
    hid_t id;
    bool has_writer; /* It is being written with SWMR. */
    h5_silence silence;
} h5_file;

hblock_status h5_open(const char *path, store **file, hblock_error *error);

#endif

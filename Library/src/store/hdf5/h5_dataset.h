/* An open dataset, and how it is stored. */
#ifndef HBLOCK_STORE_HDF5_H5_DATASET_H
#define HBLOCK_STORE_HDF5_H5_DATASET_H

#include "store/hdf5/h5_file.h"
#include "store/hdf5/h5_filters.h"
#include "store/hdf5/h5_type.h"

typedef struct {
    store_dataset base;
    hid_t id, creation, memory_type;
    h5_type type;
    int64_t shape[MAX_AXES]; /* The parts of a compound value are one more axis. */
    H5D_layout_t layout;
    dataset_map map; /* Without its addresses. */
    h5_filter filters[MAX_CODECS];
    bool has_fill;
} h5_dataset;

hblock_status h5_open_dataset(store_dataset *opened, hblock_error *error);
void h5_close_dataset(store_dataset *opened);
hblock_status h5_describe(store_dataset *opened, storage *stored, hblock_error *error);

#endif

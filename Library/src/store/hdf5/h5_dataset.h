/* An open dataset, and the choice between the two ways to read it. */
#ifndef HBLOCK_STORE_HDF5_H5_DATASET_H
#define HBLOCK_STORE_HDF5_H5_DATASET_H

#include "store/direct/codec.h"
#include "store/hdf5/h5_file.h"
#include "store/hdf5/h5_type.h"

typedef struct {
    hid_t id, creation, memory_type;
    h5_type type;
    int axis_count;
    int64_t shape[MAX_AXES]; /* With the parts as one more axis, as for `chunk`. */
    H5D_layout_t layout;
    int64_t chunk[MAX_AXES]; /* The whole shape if it has no chunks. */
    pipeline filters;
    bool has_fill;
    char fill[MAX_PARTS * sizeof(double)];
} h5_dataset;

hblock_status h5_describe(store *file, const node *dataset, storage *stored, hblock_error *error);
hblock_status h5_read(store *file, const node *dataset, const hyperslab_read *wanted, read_job *job,
                      hblock_error *error);
hblock_status h5_read_whole(store *file, const node *dataset, arena *memory,
                            hblock_attribute *values, hblock_error *error);

/* The fill value, as a source of any span. */
hyperslab_memory h5_fill_memory(const h5_dataset *dataset, const hyperslab *part);

/* H5Dread: reads anything. `part` lies within the slab. */
hblock_status h5_read_reference(const h5_dataset *dataset, const hyperslab_read *wanted,
                                const hyperslab *part, read_job *job, hblock_error *error);
/* Stored bytes, decoded on threads. */
hblock_status h5_read_direct(const h5_dataset *dataset, const hyperslab_read *wanted, read_job *job,
                             hblock_error *error);

#endif

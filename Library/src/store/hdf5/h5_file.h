/* An open HDF5 file. It holds no lock. */
#ifndef HBLOCK_STORE_HDF5_H5_FILE_H
#define HBLOCK_STORE_HDF5_H5_FILE_H

#include "store/hdf5/h5_overlay.h"
#include "store/store.h"

typedef struct {
    store base;
    hid_t id;
    bool has_writer;     /* It is being written with SWMR, or by this process. */
    h5_overlay snapshot; /* In use if our own writer is at work on it, or was killed. */
} h5_file;

hblock_status h5_open(store *file, hblock_error *error);
void h5_close(store *file);

/* Whether the addresses that HDF5 gives are offsets in the file, at which the values lie now. */
bool h5_has_plain_addresses(const h5_file *file);

/* Whether this process may have a file open for writing, with changes that only HDF5 knows yet. */
bool h5_has_writer_here(void);

#endif

/*
 * A driver by which HDF5 sees a file with patches laid over it. A writer's changes to the old bytes
 * go into the patches, so the file stays as it was. A reader's patches keep it as it was.
 */
#ifndef HBLOCK_STORE_HDF5_H5_OVERLAY_H
#define HBLOCK_STORE_HDF5_H5_OVERLAY_H

#include "store/hdf5/h5.h"
#include "store/hdf5/journal.h"

/* A file that is being written is this much longer than HDF5 says, which tells readers so. */
#define WRITER_MARK_BYTES 1

/* It starts zeroed. */
typedef struct {
    patches held;
    int64_t old_end;  /* Where HDF5's data ended when the file was first opened. */
    bool keeps_reads; /* What is read joins the patches. */
    int fault;        /* The errno of a write. HDF5 is not told, as it would not survive. */
    hid_t driver;
    struct overlaid_file *file;
} h5_overlay;

/* As H5Fopen. Call the second function once the file is closed, or has failed to open. */
hid_t h5_overlay_open(h5_overlay *overlay, const char *path, unsigned flags, hid_t access);
void h5_overlay_detach(h5_overlay *overlay);

#endif

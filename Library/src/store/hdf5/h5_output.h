/*
 * An HDF5 file that one process changes. It is open only for a moment, so that it is whole on disk
 * while others write values into it.
 */
#ifndef HBLOCK_STORE_HDF5_H5_OUTPUT_H
#define HBLOCK_STORE_HDF5_H5_OUTPUT_H

#include "store/hdf5/h5_overlay.h"

typedef struct {
    const char *path;
    hid_t id;
    h5_silence silence;
    h5_overlay *overlay;
} h5_output;

/* It replaces a file of that name, and is not left open. */
hblock_status output_create(const char *path, hblock_attributes attributes, hblock_error *error);
/*
 * First reserves `bytes` and room for metadata, since HDF5 does not survive a full disk. Close it
 * even after a failure; closing passes `status` on, or its own if that is good. With an `overlay`,
 * changes to the file's old bytes go there.
 */
hblock_status output_open(const char *path, h5_overlay *overlay, int64_t bytes, h5_output *file,
                          hblock_error *error);
hblock_status output_close(h5_output *file, hblock_status status, hblock_error *error);

/* Refuses a file in which HDF5 would put new values at places that we cannot trust. */
hblock_status output_check_appendable(const h5_output *file, hblock_error *error);

int64_t attributes_bytes(hblock_attributes attributes);
/* Refuses a name that is taken. Groups above it must exist. */
hblock_status output_group(const h5_output *file, const char *path, hblock_error *error);
hblock_status output_attributes(const h5_output *file, const char *path,
                                hblock_attributes attributes, hblock_error *error);
hblock_status output_has_link(const h5_output *file, const char *path, bool *found,
                              hblock_error *error);
hblock_status output_has_attribute(const h5_output *file, const char *path, const char *name,
                                   bool *found, hblock_error *error);
hblock_status output_move(const h5_output *file, const char *from, const char *to,
                          hblock_error *error);
/* If it is there. */
hblock_status output_remove(const h5_output *file, const char *path, hblock_error *error);

/* A 3D dataset. Sizes are x, y, z. */
typedef struct {
    hblock_type type;
    int64_t size[3], chunk[3];
    hblock_compression compression;
    int level;
} chunked_form;

/* With `addresses`, the chunks are allocated now, and listed there with x fastest. */
hblock_status output_chunked(const h5_output *file, const char *path, const chunked_form *form,
                             int64_t addresses[], hblock_error *error);
/* A contiguous 1D dataset, allocated now. */
hblock_status output_list(const h5_output *file, const char *path, hblock_type type, int64_t count,
                          int64_t *address, hblock_error *error);

/* Stored bytes, behind this header. */
typedef struct {
    int64_t component, origin[3], bytes;
} chunk_record;

/* Gives each chunk to the dataset <group>/<component>. Records start at multiples of 8 bytes. */
hblock_status output_chunks(const h5_output *file, const char *group, const char *records,
                            size_t bytes, hblock_error *error);

static inline size_t record_size(int64_t stored_bytes)
{
    return sizeof(chunk_record) + ((size_t)stored_bytes + 7) / 8 * 8;
}

#endif

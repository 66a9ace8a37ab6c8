/* From arrays in memory to the bytes of chunks, without HDF5. */
#ifndef HBLOCK_STORE_HDF5_CHUNK_OUTPUT_H
#define HBLOCK_STORE_HDF5_CHUNK_OUTPUT_H

#include "base/box.h"
#include "store/direct/codec.h"
#include "store/hdf5/h5_output.h"

/* One component of a chunk. `samples` holds all of it that lies within the field. */
typedef struct {
    box_memory samples;
    hblock_box box;
    int component;
} chunk_source;

/* It starts zeroed. */
typedef struct {
    scratch gathered, shuffled;
    struct libdeflate_compressor *deflate;
    struct ZSTD_CCtx_s *zstd;
} encoder;

int64_t chunk_byte_count(const chunked_form *form);
/* The most bytes that a chunk is stored in. */
int64_t chunk_bound(const chunked_form *form);
/* `record` has room for that many after its header. */
hblock_status encode_chunk(encoder *state, const chunked_form *form, const chunk_source *chunk,
                           chunk_record *record, hblock_error *error);
void encoder_free(encoder *state);

/* A file into which values go at known addresses. */
typedef struct {
    const char *path;
    int descriptor;
} raw_output;

hblock_status raw_output_open(const char *path, raw_output *file, hblock_error *error);
hblock_status raw_output_write(const raw_output *file, const void *data, int64_t bytes,
                               int64_t address, hblock_error *error);
hblock_status raw_output_chunk(const raw_output *file, encoder *state, const chunked_form *form,
                               const chunk_source *chunk, int64_t address, hblock_error *error);
/* Passes `status` on, or its own if that is good: a network file system may fail only here. */
hblock_status raw_output_close(raw_output *file, hblock_status status, hblock_error *error);

#endif

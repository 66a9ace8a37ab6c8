/* HDF5's filters, undone without HDF5, so that any thread can do it. */
#ifndef HBLOCK_STORE_DIRECT_CODEC_H
#define HBLOCK_STORE_DIRECT_CODEC_H

#include "base/error.h"
#include "store/direct/compression.h"

#define MAX_FILTERS 32

typedef struct {
    int id;
    unsigned parameter; /* The first. For shuffle it is the element size. */
    char name[64];
} filter;

/* In the order in which the writer applied them. */
typedef struct {
    int count;
    filter stages[MAX_FILTERS];
} pipeline;

/* Memory that grows to the largest size asked of it. */
typedef struct {
    char *data;
    size_t capacity;
} scratch;

/* NULL if memory runs out. The old contents are lost. */
char *scratch_reserve(scratch *memory, size_t bytes);

/* One thread's working state; it starts zeroed. */
typedef struct {
    decompressors libraries;
    scratch stages[2];
} decoder;

typedef struct {
    const char *data;
    size_t size;
    bool is_shuffled;
} chunk_bytes;

bool pipeline_is_known(const pipeline *filters);
/*
 * Turns stored bytes into exactly `expected` bytes. Bit i of `skipped` is set if filter i was not
 * applied. A last shuffle by `element` bytes is left for the caller to undo as it copies.
 */
hblock_status decode_chunk(decoder *state, const pipeline *filters, uint32_t skipped,
                           size_t expected, size_t element, chunk_bytes *chunk,
                           hblock_error *error);
void decoder_free(decoder *state);

#endif

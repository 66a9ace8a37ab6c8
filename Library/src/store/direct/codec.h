/* Decoding a chunk without its format's library, so that any thread can do it. */
#ifndef HBLOCK_STORE_DIRECT_CODEC_H
#define HBLOCK_STORE_DIRECT_CODEC_H

#include "base/error.h"
#include "store/direct/compression.h"

#define MAX_CODECS 32

typedef struct {
    codec kind;
    unsigned width; /* For a shuffle, the bytes in one value. For text, their hblock_type. */
} codec_stage;

/* In the order in which the writer applied them. */
typedef struct {
    int count;
    codec_stage stages[MAX_CODECS];
} codec_chain;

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

bool codecs_are_known(const codec_chain *codecs);
const char *codec_name(codec kind);
/* Takes the checksum off the end of a chunk, if it matches. */
hblock_status verify_checksum(codec kind, chunk_bytes *chunk, hblock_error *error);
/*
 * Turns stored bytes into exactly `expected` bytes. Bit i of `skipped` is set if stage i was not
 * applied. A last shuffle by `element` bytes is left for the caller to undo as it copies.
 */
hblock_status decode_chunk(decoder *state, const codec_chain *codecs, uint32_t skipped,
                           size_t expected, size_t element, chunk_bytes *chunk,
                           hblock_error *error);
void decoder_free(decoder *state);

#endif

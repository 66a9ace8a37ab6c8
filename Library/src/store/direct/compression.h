/* The compression filters that the direct path undoes, each through its own library. */
#ifndef HBLOCK_STORE_DIRECT_COMPRESSION_H
#define HBLOCK_STORE_DIRECT_COMPRESSION_H

#include "haloblock.h"

enum {
    FILTER_DEFLATE = 1,
    FILTER_SHUFFLE = 2,
    FILTER_FLETCHER32 = 3,
    FILTER_LZF = 32000,
    FILTER_BLOSC = 32001,
    FILTER_LZ4 = 32004,
    FILTER_ZSTD = 32015
};

/* One thread's; it starts zeroed. */
typedef struct {
    struct libdeflate_decompressor *deflate;
    struct ZSTD_DCtx_s *zstd;
} decompressors;

typedef struct {
    int id;
    const char *name;
    /* Succeeds only if the stream gives exactly `out_size` bytes. */
    hblock_status (*undo)(decompressors *state, const char *in, size_t in_size, char *out,
                          size_t out_size);
} compression;

/* NULL for any other filter. */
const compression *find_compression(int id);
void decompressors_free(decompressors *state);

#endif

/* The compressions that the direct path undoes, each through its own library. */
#ifndef HBLOCK_STORE_DIRECT_COMPRESSION_H
#define HBLOCK_STORE_DIRECT_COMPRESSION_H

#include "haloblock.h"

/* What a writer did to a chunk's bytes. Each container translates its own names into these. */
typedef enum {
    CODEC_UNKNOWN,
    CODEC_SHUFFLE,    /* The first bytes of all values, then the second bytes, and so on. */
    CODEC_FLETCHER32, /* A checksum of four bytes follows the data. */
    CODEC_ZLIB,
    CODEC_ZSTD,
    CODEC_LZF,
    CODEC_BLOSC,
    CODEC_LZ4_BLOCKS, /* LZ4 with big-endian sizes before the stream and before each block. */
    CODEC_LZ4,        /* One block, after its size in four little-endian bytes. */
    CODEC_GZIP,
    CODEC_CRC32C, /* A checksum of four bytes follows the data. */
    CODEC_TEXT    /* Numbers with blanks or commas between. */
} codec;

/* One thread's; it starts zeroed. */
typedef struct {
    struct libdeflate_decompressor *deflate;
    struct ZSTD_DCtx_s *zstd;
} decompressors;

typedef struct {
    codec kind;
    const char *name;
    /* Succeeds only if the stream gives exactly `out_size` bytes. */
    hblock_status (*undo)(decompressors *state, const char *in, size_t in_size, char *out,
                          size_t out_size);
} compression;

/* NULL for a codec that is no compression. */
const compression *find_compression(codec kind);
void decompressors_free(decompressors *state);

#endif

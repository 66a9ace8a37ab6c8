#include "store/direct/compression.h"

#include "base/numbers.h"

#include <blosc.h>
#include <libdeflate.h>
#include <limits.h>
#include <lz4.h>
#include <lzf.h>
#include <zstd.h>

static hblock_status verdict(bool is_whole)
{
    return is_whole ? HBLOCK_OK : HBLOCK_ERROR_FORMAT;
}

static hblock_status undo_deflate(decompressors *state, const char *in, size_t in_size, char *out,
                                  size_t out_size)
{
    if (!state->deflate && !(state->deflate = libdeflate_alloc_decompressor()))
        return HBLOCK_ERROR_MEMORY;
    return verdict(libdeflate_zlib_decompress(state->deflate, in, in_size, out, out_size, NULL) ==
                   LIBDEFLATE_SUCCESS);
}

/* Several streams may follow each other. */
static hblock_status undo_gzip(decompressors *state, const char *in, size_t in_size, char *out,
                               size_t out_size)
{
    if (!state->deflate && !(state->deflate = libdeflate_alloc_decompressor()))
        return HBLOCK_ERROR_MEMORY;
    for (size_t taken, given; out_size > 0;
         in += taken, in_size -= taken, out += given, out_size -= given)
        if (libdeflate_gzip_decompress_ex(state->deflate, in, in_size, out, out_size, &taken,
                                          &given) != LIBDEFLATE_SUCCESS)
            return HBLOCK_ERROR_FORMAT;
    return HBLOCK_OK;
}

static hblock_status undo_lz4_block(decompressors *state, const char *in, size_t in_size, char *out,
                                    size_t out_size)
{
    (void)state;
    return verdict(in_size > 4 && in_size <= INT_MAX && out_size <= INT_MAX &&
                   LZ4_decompress_safe(in + 4, out, (int)in_size - 4, (int)out_size) ==
                       (int)out_size);
}

static hblock_status undo_zstd(decompressors *state, const char *in, size_t in_size, char *out,
                               size_t out_size)
{
    if (!state->zstd && !(state->zstd = ZSTD_createDCtx()))
        return HBLOCK_ERROR_MEMORY;
    return verdict(ZSTD_decompressDCtx(state->zstd, out, out_size, in, in_size) == out_size);
}

static hblock_status undo_lzf(decompressors *state, const char *in, size_t in_size, char *out,
                              size_t out_size)
{
    (void)state;
    return verdict(in_size > 0 && in_size <= UINT_MAX && out_size <= UINT_MAX &&
                   lzf_decompress(in, (unsigned)in_size, out, (unsigned)out_size) == out_size);
}

static hblock_status undo_blosc(decompressors *state, const char *in, size_t in_size, char *out,
                                size_t out_size)
{
    (void)state;
    size_t declared;
    return verdict(blosc_cbuffer_validate(in, in_size, &declared) == 0 && declared == out_size &&
                   blosc_decompress_ctx(in, out, out_size, 1) == (int64_t)out_size);
}

static uint64_t big_endian(const char *bytes, int count)
{
    uint64_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

/* The total size and the block size; then each block's stored size and bytes, raw if no smaller. */
static hblock_status undo_lz4(decompressors *state, const char *in, size_t in_size, char *out,
                              size_t out_size)
{
    (void)state;
    if (in_size < 12 || big_endian(in, 8) != out_size)
        return HBLOCK_ERROR_FORMAT;
    const int64_t block_size = (int64_t)big_endian(in + 8, 4);
    const char *in_end = in + in_size, *out_end = out + out_size;
    for (in += 12; out < out_end;) {
        if (in_end - in < 4)
            return HBLOCK_ERROR_FORMAT;
        const int64_t stored = (int64_t)big_endian(in, 4), size = min64(block_size, out_end - out);
        in += 4;
        if (size == 0 || size > INT_MAX || stored > min64(in_end - in, INT_MAX))
            return HBLOCK_ERROR_FORMAT;
        if (stored == size)
            memcpy(out, in, (size_t)size);
        else if (LZ4_decompress_safe(in, out, (int)stored, (int)size) != size)
            return HBLOCK_ERROR_FORMAT;
        in += stored;
        out += size;
    }
    return HBLOCK_OK;
}

const compression *find_compression(codec kind)
{
    static const compression known[] = {
        {CODEC_ZLIB, "gzip", undo_deflate},  {CODEC_ZSTD, "zstd", undo_zstd},
        {CODEC_LZ4_BLOCKS, "LZ4", undo_lz4}, {CODEC_LZ4, "LZ4", undo_lz4_block},
        {CODEC_GZIP, "gzip", undo_gzip},     {CODEC_BLOSC, "Blosc", undo_blosc},
        {CODEC_LZF, "LZF", undo_lzf}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].kind == kind)
            return &known[i];
    return NULL;
}

void decompressors_free(decompressors *state)
{
    libdeflate_free_decompressor(state->deflate);
    ZSTD_freeDCtx(state->zstd);
}

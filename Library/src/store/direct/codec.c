#include "store/direct/codec.h"

#include "base/copy.h"
#include "base/numbers.h"
#include "store/direct/text_values.h"

#include <stdlib.h>

#define CHECKSUM_BYTES 4

char *scratch_reserve(scratch *memory, size_t bytes)
{
    if (!memory->data || bytes > memory->capacity) {
        hblock_buffer_release(memory->data);
        memory->capacity = bytes + bytes / 8; /* Stored chunks differ a little in size. */
        memory->data = hblock_buffer_create(memory->capacity);
    }
    return memory->data;
}

static bool is_checksum(codec kind)
{
    return kind == CODEC_FLETCHER32 || kind == CODEC_CRC32C;
}

const char *codec_name(codec kind)
{
    return find_compression(kind)     ? find_compression(kind)->name
           : kind == CODEC_FLETCHER32 ? "Fletcher-32"
           : kind == CODEC_CRC32C     ? "CRC-32C"
           : kind == CODEC_TEXT       ? "text"
                                      : "shuffle";
}

/* After two compressions the size in between would not be known. */
bool codecs_are_known(const codec_chain *codecs)
{
    int compressions = 0;
    for (int i = 0; i < codecs->count; i++) {
        const codec kind = codecs->stages[i].kind;
        if (find_compression(kind))
            compressions++;
        else if (kind != CODEC_SHUFFLE && !is_checksum(kind))
            return false;
    }
    return compressions <= 1;
}

/* HDF5 folds carries back in, so a sum that is a multiple of 0xffff stays 0xffff. */
static uint64_t fold(uint64_t sum)
{
    return sum ? (sum - 1) % 0xffff + 1 : 0;
}

static uint32_t fletcher32(const unsigned char *bytes, size_t size)
{
    uint64_t low = 0, high = 0;
    for (size_t done = 0; done < size;) {
        const size_t end = (size_t)min64((int64_t)size, (int64_t)done + MIB);
        for (; done < end; done += 2) {
            low += (uint64_t)bytes[done] << 8 | (done + 1 < size ? bytes[done + 1] : 0);
            high += low;
        }
        low = fold(low);
        high = fold(high);
    }
    return (uint32_t)(high << 16 | low);
}

static uint32_t crc32c(const unsigned char *bytes, size_t size)
{
    uint32_t steps[256], sum = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        steps[i] = i;
        for (int bit = 0; bit < 8; bit++)
            steps[i] = steps[i] >> 1 ^ (steps[i] & 1) * 0x82f63b78U;
    }
    for (size_t i = 0; i < size; i++)
        sum = sum >> 8 ^ steps[(sum ^ bytes[i]) & 0xff];
    return ~sum;
}

hblock_status verify_checksum(codec kind, chunk_bytes *chunk, hblock_error *error)
{
    if (chunk->size < CHECKSUM_BYTES)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "it is too short to hold its checksum");
    chunk->size -= CHECKSUM_BYTES;
    const unsigned char *bytes = (const unsigned char *)chunk->data;
    uint32_t stored = 0;
    for (size_t i = 0; i < CHECKSUM_BYTES; i++)
        stored |= (uint32_t)bytes[chunk->size + i] << 8 * i;
    const uint32_t sum = (kind == CODEC_CRC32C ? crc32c : fletcher32)(bytes, chunk->size);
    const uint32_t as_before_1_6_3 = (sum & 0x00ff00ff) << 8 | (sum >> 8 & 0x00ff00ff);
    if (stored != sum && (kind == CODEC_CRC32C || stored != as_before_1_6_3))
        return FAIL(error, HBLOCK_ERROR_FORMAT, "its %s checksum does not match", codec_name(kind));
    return HBLOCK_OK;
}

static char *spare_stage(decoder *state, const chunk_bytes *chunk, size_t size)
{
    return scratch_reserve(&state->stages[state->stages[0].data == chunk->data], size);
}

static hblock_status unshuffle(decoder *state, size_t element, chunk_bytes *chunk,
                               hblock_error *error)
{
    const size_t count = chunk->size / element, shuffled = count * element;
    char *out = spare_stage(state, chunk, chunk->size);
    if (!out)
        return FAIL_MEMORY(error);
    copy_strided((strided_copy){.axis_count = 1,
                                .axes = {{(int64_t)count, 1, (ptrdiff_t)element}},
                                .element = element,
                                .byte_plane = (ptrdiff_t)count},
                 chunk->data, out);
    memcpy(out + shuffled, chunk->data + shuffled, chunk->size - shuffled);
    chunk->data = out;
    return HBLOCK_OK;
}

static hblock_status decompress(decoder *state, const compression *method, size_t size,
                                chunk_bytes *chunk, hblock_error *error)
{
    char *out = spare_stage(state, chunk, size);
    const hblock_status status =
        out ? method->undo(&state->libraries, chunk->data, chunk->size, out, size)
            : HBLOCK_ERROR_MEMORY;
    if (status == HBLOCK_ERROR_MEMORY)
        return FAIL_MEMORY(error);
    if (status != HBLOCK_OK)
        return FAIL(error, status, "its %s data is corrupt, or does not expand to %zu bytes",
                    method->name, size);
    *chunk = (chunk_bytes){out, size, false};
    return HBLOCK_OK;
}

hblock_status decode_chunk(decoder *state, const codec_chain *codecs, uint32_t skipped,
                           size_t expected, size_t element, chunk_bytes *chunk, hblock_error *error)
{
    const codec_stage *applied[MAX_CODECS];
    size_t count = 0, checksums = 0;
    for (int i = 0; i < codecs->count; i++) {
        if (skipped >> i & 1)
            continue;
        applied[count++] = &codecs->stages[i];
        checksums += is_checksum(codecs->stages[i].kind);
    }
    while (count-- > 0) {
        const codec_stage *stage = applied[count];
        const compression *method = find_compression(stage->kind);
        if (method) {
            TRY(decompress(state, method, expected + checksums * CHECKSUM_BYTES, chunk, error));
        } else if (is_checksum(stage->kind)) {
            TRY(verify_checksum(stage->kind, chunk, error));
            checksums--;
        } else if (stage->kind == CODEC_TEXT) {
            char *out = spare_stage(state, chunk, expected);
            TRY(out ? parse_values(chunk->data, chunk->size, (hblock_type)stage->width, out,
                                   expected / element, error)
                    : FAIL_MEMORY(error));
            *chunk = (chunk_bytes){out, expected, false};
        } else if (stage->width > 1 && count == 0 && stage->width == element) {
            chunk->is_shuffled = true;
        } else if (stage->width > 1) {
            TRY(unshuffle(state, stage->width, chunk, error));
        }
    }
    if (chunk->size != expected)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "it holds %zu bytes, not %zu", chunk->size,
                    expected);
    return HBLOCK_OK;
}

void decoder_free(decoder *state)
{
    decompressors_free(&state->libraries);
    hblock_buffer_release(state->stages[0].data);
    hblock_buffer_release(state->stages[1].data);
}

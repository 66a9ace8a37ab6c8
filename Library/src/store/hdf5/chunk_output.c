#include "store/hdf5/chunk_output.h"

#include "base/copy.h"
#include "base/numbers.h"
#include "store/paths.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

/* Stays in a core's cache between being gathered and being written. */
#define BATCH_BYTES (512 * KIB)

int64_t chunk_byte_count(const chunked_form *form)
{
    return hblock_box_volume(box_of_size(form->chunk)) * (int64_t)hblock_type_size(form->type);
}

int64_t chunk_bound(const chunked_form *form)
{
    const size_t bytes = (size_t)chunk_byte_count(form);
    return (int64_t)(form->compression == HBLOCK_COMPRESSION_GZIP
                         ? libdeflate_zlib_compress_bound(NULL, bytes)
                     : form->compression == HBLOCK_COMPRESSION_ZSTD ? ZSTD_compressBound(bytes)
                                                                    : bytes);
}

/* What overhangs the field is stored as zeros. */
static void gather(const chunk_source *chunk, size_t value_bytes, hblock_box batch, char *into)
{
    const hblock_box inside = box_intersect(batch, chunk->samples.box);
    if (hblock_box_volume(inside) < hblock_box_volume(batch))
        memset(into, 0, (size_t)hblock_box_volume(batch) * value_bytes);
    if (hblock_box_volume(inside) == 0)
        return;
    const box_memory from = box_memory_part(chunk->samples, inside),
                     to = box_memory_dense(batch, into, value_bytes);
    strided_copy copy = {.axis_count = 3, .element = value_bytes};
    for (int a = 0; a < 3; a++)
        copy.axes[2 - a] = (copy_axis){inside.hi[a] - inside.lo[a], from.stride[a], to.stride[a]};
    copy_strided(copy, from.data + (size_t)chunk->component * value_bytes, into);
}

static void shuffle(const char *values, size_t count, size_t value_bytes, char *planes)
{
    const size_t stretch = 4096;
    for (size_t first = 0; first < count; first += stretch)
        for (size_t byte = 0; byte < value_bytes; byte++)
            for (size_t i = first; i < count && i < first + stretch; i++)
                planes[byte * count + i] = values[i * value_bytes + byte];
}

/* 0 if memory runs out. */
static size_t compress(encoder *state, const chunked_form *form, const char *bytes, void *into)
{
    const size_t size = (size_t)chunk_byte_count(form), room = (size_t)chunk_bound(form);
    if (form->compression == HBLOCK_COMPRESSION_GZIP) {
        if (!state->deflate && !(state->deflate = libdeflate_alloc_compressor(form->level)))
            return 0;
        return libdeflate_zlib_compress(state->deflate, bytes, size, into, room);
    }
    if (!state->zstd && !(state->zstd = ZSTD_createCCtx()))
        return 0;
    const size_t stored = ZSTD_compressCCtx(state->zstd, into, room, bytes, size, form->level);
    return ZSTD_isError(stored) ? 0 : stored;
}

hblock_status encode_chunk(encoder *state, const chunked_form *form, const chunk_source *chunk,
                           chunk_record *record, hblock_error *error)
{
    const size_t size = (size_t)chunk_byte_count(form), value_bytes = hblock_type_size(form->type);
    const int64_t *origin = chunk->box.lo;
    *record = (chunk_record){chunk->component, {origin[0], origin[1], origin[2]}, (int64_t)size};
    if (form->compression == HBLOCK_COMPRESSION_NONE) {
        gather(chunk, value_bytes, chunk->box, (char *)(record + 1));
        return HBLOCK_OK;
    }
    char *values = scratch_reserve(&state->gathered, size);
    char *planes = scratch_reserve(&state->shuffled, size);
    if (!values || !planes)
        return FAIL_MEMORY(error);
    gather(chunk, value_bytes, chunk->box, values);
    shuffle(values, size / value_bytes, value_bytes, planes);
    record->bytes = (int64_t)compress(state, form, planes, record + 1);
    return record->bytes ? HBLOCK_OK : FAIL_MEMORY(error);
}

void encoder_free(encoder *state)
{
    hblock_buffer_release(state->gathered.data);
    hblock_buffer_release(state->shuffled.data);
    libdeflate_free_compressor(state->deflate);
    ZSTD_freeCCtx(state->zstd);
}

hblock_status raw_output_open(const char *path, raw_output *file, hblock_error *error)
{
    *file = (raw_output){path, open(path, O_WRONLY | O_CLOEXEC)};
    return file->descriptor < 0 ? FAIL_ERRNO(error, path, "open the file that all ranks share")
                                : HBLOCK_OK;
}

hblock_status raw_output_write(const raw_output *file, const void *data, int64_t bytes,
                               int64_t address, hblock_error *error)
{
    return write_fully(file->descriptor, address, data, (size_t)bytes)
               ? HBLOCK_OK
               : FAIL_ERRNO(error, file->path, "write");
}

hblock_status raw_output_chunk(const raw_output *file, encoder *state, const chunked_form *form,
                               const chunk_source *chunk, int64_t address, hblock_error *error)
{
    const size_t value_bytes = hblock_type_size(form->type);
    const hblock_box box = chunk->box;
    const box_memory stored = box_memory_dense(box, NULL, value_bytes);
    if (box_contains(chunk->samples.box, box) &&
        memcmp(chunk->samples.stride, stored.stride, sizeof stored.stride) == 0)
        return raw_output_write(file, box_memory_part(chunk->samples, box).data,
                                chunk_byte_count(form), address, error);

    const int64_t rows = clamp64(BATCH_BYTES / stored.stride[1], 1, form->chunk[1]);
    const int64_t planes = clamp64(BATCH_BYTES / stored.stride[2], 1, form->chunk[2]);
    char *gathered = scratch_reserve(&state->gathered, (size_t)(planes * rows * stored.stride[1]));
    if (!gathered)
        return FAIL_MEMORY(error);
    for (int64_t z = box.lo[2]; z < box.hi[2]; z += planes)
        for (int64_t y = box.lo[1]; y < box.hi[1]; y += rows) {
            const hblock_box batch = box_intersect(
                box, (hblock_box){{box.lo[0], y, z}, {box.hi[0], y + rows, z + planes}});
            const int64_t bytes = hblock_box_volume(batch) * (int64_t)value_bytes;
            gather(chunk, value_bytes, batch, gathered);
            TRY(raw_output_write(file, gathered, bytes, address, error));
            address += bytes;
        }
    return HBLOCK_OK;
}

hblock_status raw_output_close(raw_output *file, hblock_status status, hblock_error *error)
{
    if (file->descriptor >= 0 && close(file->descriptor) != 0 && status == HBLOCK_OK)
        return FAIL_ERRNO(error, file->path, "write");
    return status;
}

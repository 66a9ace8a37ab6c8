#include "write/writer.h"

#include "base/numbers.h"
#include "store/hdf5/chunk_output.h"

#include <inttypes.h>
#include <stdio.h>

/* HDF5 walks its whole index for each address, so beyond this it is faster to let it write. */
#define MAX_ADDRESSES 4096
#define INDEX_BYTES_PER_CHUNK 256

typedef struct {
    const hblock_writer *writer;
    const field_output *output;
    chunked_form form;
    int components;
    int64_t chunk_count;
    file_name group;
    int64_t *addresses; /* By component and chunk; NULL if chunks go through rank 0. */
    encoder encoder;
    chunk_source chunk; /* The one in hand. */
    bool is_done;
} field_write;

void choose_cubes(const int64_t size[3], int64_t chunk[3])
{
    enum { LEAST_EDGE = 64, LEAST_SAMPLES = 1 << 17, MOST_SAMPLES = 1 << 22 };
    for (int64_t edge = LEAST_EDGE;; edge *= 2) {
        for (int a = 0; a < 3; a++) /* Chunks at the ends are stored at their full size. */
            chunk[a] = ceil_div(size[a], ceil_div(size[a], edge));
        const int64_t count = count_chunks(size, chunk), samples = chunk[0] * chunk[1] * chunk[2];
        if (count == 1 || samples >= MOST_SAMPLES ||
            (count <= MAX_ADDRESSES && samples >= LEAST_SAMPLES))
            return;
    }
}

static bool ranks_write(const hblock_writer *writer, int64_t chunk_count)
{
    return !writer->funnels && writer->options.compression == HBLOCK_COMPRESSION_NONE &&
           chunk_count <= max64(MAX_ADDRESSES, hblock_comm_size(writer->comm));
}

int64_t most_chunk_bytes(const hblock_writer *writer, int64_t chunk_count)
{
    return ranks_write(writer, chunk_count) ? 4 * GIB - 1 : GIB;
}

/* Room for what describe_field lists. */
typedef struct {
    hblock_attribute items[7];
    int64_t block_dims[3];
} description;

static hblock_attributes describe_field(const field_output *output, description *room)
{
    static const char *const cells = "cells";
    const hblock_field *field = output->field;
    hblock_attributes list = {room->items, 0};
    bool has_origin = false, has_spacing = false, blocks_divide = true;
    for (int a = 0; a < 3; a++) {
        has_origin |= field->origin[a] != 0;
        has_spacing |= field->spacing[a] != 0;
        blocks_divide &= output->block[a] && output->size[a] % output->block[a] == 0;
        room->block_dims[2 - a] = output->block[a];
        if (field->coordinates[a])
            list.items[list.count++] = (hblock_attribute){COORDINATES_ATTRIBUTE(a), HBLOCK_FLOAT64,
                                                          (size_t)output->size[a] + field->on_cells,
                                                          .values = field->coordinates[a]};
    }
    if (has_origin || has_spacing)
        list.items[list.count++] =
            (hblock_attribute){ORIGIN_ATTRIBUTE, HBLOCK_FLOAT64, 3, .values = field->origin};
    if (has_spacing)
        list.items[list.count++] =
            (hblock_attribute){SPACING_ATTRIBUTE, HBLOCK_FLOAT64, 3, .values = field->spacing};
    if (blocks_divide) /* H5MultiBlock would drop the remainder. */
        list.items[list.count++] =
            (hblock_attribute){BLOCK_DIMS_ATTRIBUTE, HBLOCK_INT64, 3, .values = room->block_dims};
    if (field->on_cells)
        list.items[list.count++] =
            (hblock_attribute){CENTERING_ATTRIBUTE, HBLOCK_TEXT, 1, .values = &cells};
    return list;
}

static hblock_status put_field(const h5_output *file, void *context, hblock_error *error)
{
    field_write *w = context;
    description room;
    TRY(output_group(file, w->group.text, error));
    TRY(output_attributes(file, w->group.text, describe_field(w->output, &room), error));
    TRY(output_attributes(file, w->group.text, w->output->field->attributes, error));
    for (int c = 0; c < w->components; c++) {
        file_name path;
        snprintf(path.text, sizeof path.text, "%.*s/%d", PATH_MAX, w->group.text, c);
        TRY(output_chunked(file, path.text, &w->form,
                           w->addresses ? w->addresses + c * w->chunk_count : NULL, error));
    }
    return HBLOCK_OK;
}

static hblock_status create_field(field_write *w, hblock_error *error)
{
    description room;
    const hblock_attributes own = describe_field(w->output, &room);
    TRY(agree(w->writer->comm, check_attributes(own, error), error));
    const int64_t chunks = w->components * w->chunk_count;
    int64_t bytes = attributes_bytes(own) + attributes_bytes(w->output->field->attributes) +
                    4 * KIB * w->components;
    if (ranks_write(w->writer, w->chunk_count)) {
        w->addresses = malloc((size_t)chunks * sizeof(int64_t));
        TRY(agree(w->writer->comm, w->addresses ? HBLOCK_OK : FAIL_MEMORY(error), error));
        bytes += chunks * (chunk_byte_count(&w->form) + INDEX_BYTES_PER_CHUNK);
    }
    TRY(change_file(w->writer, bytes, put_field, w, error));
    return comm_broadcast(w->writer->comm, w->addresses,
                          w->addresses ? (size_t)chunks * sizeof(int64_t) : 0, error);
}

/* Moves on by component, then by chunk, then by part. */
static hblock_status take_next_chunk(field_write *w, hblock_error *error)
{
    chunk_source *at = &w->chunk;
    const hblock_box *part = &at->samples.box;
    if (hblock_box_volume(*part) > 0 && ++at->component < w->components)
        return HBLOCK_OK;
    at->component = 0;
    int a = 0;
    while (a < 3 && (at->box.lo[a] += w->form.chunk[a]) >= part->hi[a]) {
        at->box.lo[a] = part->lo[a];
        a++;
    }
    if (a == 3) {
        TRY(w->output->next_part(w->output->context, &at->samples, error));
        w->is_done = hblock_box_volume(*part) == 0;
        at->box = *part;
    }
    for (a = 0; a < 3; a++)
        at->box.hi[a] = at->box.lo[a] + w->form.chunk[a];
    return HBLOCK_OK;
}

static int64_t address_of_chunk(const field_write *w)
{
    int64_t index = w->chunk.component;
    for (int a = 2; a >= 0; a--)
        index = index * ceil_div(w->form.size[a], w->form.chunk[a]) +
                w->chunk.box.lo[a] / w->form.chunk[a];
    return w->addresses[index];
}

static hblock_status write_own_chunks(void *context, hblock_error *error)
{
    field_write *w = context;
    raw_output file;
    hblock_status status = raw_output_open(w->writer->target.text, &file, error);
    while (status == HBLOCK_OK && (status = take_next_chunk(w, error)) == HBLOCK_OK && !w->is_done)
        status =
            raw_output_chunk(&file, &w->encoder, &w->form, &w->chunk, address_of_chunk(w), error);
    return raw_output_close(&file, status, error);
}

typedef struct {
    int64_t bytes, chunks;
} batch_size;

typedef struct {
    field_write *write;
    char *records;
    batch_size own, *by_rank;
} batch;

static hblock_status fill_batch(void *context, hblock_error *error)
{
    batch *b = context;
    field_write *w = b->write;
    for (b->own = (batch_size){0}; b->own.bytes < BATCH_BYTES && !w->is_done; b->own.chunks++) {
        TRY(take_next_chunk(w, error));
        if (w->is_done)
            break;
        chunk_record *record = (chunk_record *)(b->records + b->own.bytes);
        TRY(encode_chunk(&w->encoder, &w->form, &w->chunk, record, error));
        b->own.bytes += (int64_t)record_size(record->bytes);
    }
    return HBLOCK_OK;
}

/* Rank 0 takes every batch even after a failure, since its sender is waiting. */
static hblock_status store_batches(const batch *b, int64_t bytes, hblock_error *error)
{
    const hblock_writer *writer = b->write->writer;
    h5_output file;
    hblock_status status = output_open(writer->target.text, writer->overlay, bytes, &file, error);
    for (int rank = 0; rank < hblock_comm_size(writer->comm); rank++) {
        const size_t size = (size_t)b->by_rank[rank].bytes;
        if (rank > 0 && size > 0 && comm_hand_in(writer->comm, rank, b->records, size, error))
            status = HBLOCK_ERROR_MPI;
        if (status == HBLOCK_OK)
            status = output_chunks(&file, b->write->group.text, b->records, size, error);
    }
    return output_close(&file, status, error);
}

static hblock_status hand_in_batches(batch *b, hblock_error *error)
{
    const hblock_comm *comm = b->write->writer->comm;
    const int rank = hblock_comm_rank(comm);
    TRY(agree(comm, b->records && b->by_rank ? HBLOCK_OK : FAIL_MEMORY(error), error));
    for (;;) {
        TRY(!b->write->output->reads_parts ? agree(comm, fill_batch(b, error), error)
                                           : comm_use_file(comm, fill_batch, b, error));
        TRY(comm_gather(comm, &b->own, sizeof b->own, b->by_rank, error));
        int64_t bytes = 0;
        for (int r = 0; r < hblock_comm_size(comm); r++)
            bytes += b->by_rank[r].bytes + b->by_rank[r].chunks * INDEX_BYTES_PER_CHUNK;
        if (bytes == 0)
            return HBLOCK_OK;
        hblock_status status = HBLOCK_OK;
        if (rank == 0)
            status = store_batches(b, bytes, error);
        else if (b->own.bytes)
            status = comm_hand_in(comm, rank, b->records, (size_t)b->own.bytes, error);
        TRY(agree(comm, status, error));
    }
}

static hblock_status write_through_rank_0(field_write *w, hblock_error *error)
{
    batch b = {w, calloc(1, BATCH_BYTES + record_size(chunk_bound(&w->form))),
               .by_rank = calloc((size_t)hblock_comm_size(w->writer->comm), sizeof(batch_size))};
    const hblock_status status = hand_in_batches(&b, error);
    free(b.records);
    free(b.by_rank);
    return status;
}

hblock_status write_chunks(const hblock_writer *writer, const field_output *output,
                           hblock_error *error)
{
    const hblock_field *field = output->field;
    field_write w = {
        writer,
        output,
        {field->type, .compression = writer->options.compression, writer->options.level},
        (int)max64(field->components, 1),
        .chunk_count = count_chunks(output->size, output->chunk)};
    memcpy(w.form.size, output->size, sizeof w.form.size);
    memcpy(w.form.chunk, output->chunk, sizeof w.form.chunk);
    snprintf(w.group.text, sizeof w.group.text, STEP_GROUP "/%s%s",
             output->is_beside_block ? "" : "Block/", field->name);
    if (chunk_byte_count(&w.form) > most_chunk_bytes(writer, w.chunk_count))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "a chunk of %s would have %" PRId64 " bytes, more than the limit of %" PRId64,
                    field->name, chunk_byte_count(&w.form),
                    most_chunk_bytes(writer, w.chunk_count));

    hblock_status status = create_field(&w, error);
    if (status == HBLOCK_OK)
        status = w.addresses ? comm_use_file(writer->comm, write_own_chunks, &w, error)
                             : write_through_rank_0(&w, error);
    encoder_free(&w.encoder);
    free(w.addresses);
    return status;
}

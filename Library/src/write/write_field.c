/* Writing a field from the ranks' arrays: which chunks it gets, and who writes each. */
#include "base/numbers.h"
#include "base/types.h"
#include "decomp/halo.h"
#include "write/writer.h"

/* More blocks than this, such as single samples dealt round, would make a poor file. */
#define MAX_BLOCK_CHUNKS 65536
#define JOINED_CHUNK 64

typedef struct {
    array_shape shape;
    void *const *blocks;
    size_t sample_bytes;
    int rank;
    int64_t next;
} held_blocks;

static hblock_status next_block(void *context, box_memory *part, hblock_error *error)
{
    (void)error;
    held_blocks *held = context;
    const hblock_layout *layout = &held->shape.layout;
    const int64_t slot = held->next++;
    *part = (box_memory){0};
    if (slot < hblock_layout_block_count(layout, held->rank))
        *part = box_memory_part(
            block_memory(&held->shape, held->rank, slot, held->blocks[slot], held->sample_bytes),
            hblock_layout_box(layout, held->rank, slot, NULL));
    return HBLOCK_OK;
}

/* Into equal parts if it can, so that chunks still end where blocks do. */
static int64_t split_width(int64_t width)
{
    for (int64_t parts = 2; parts <= 64; parts++)
        if (width % parts == 0)
            return width / parts;
    return ceil_div(width, 2);
}

static void choose_chunks(const hblock_writer *writer, const hblock_layout *layout,
                          field_output *output)
{
    int64_t *chunk = output->chunk, blocks = 1;
    for (int a = 0; a < 3; a++)
        blocks *= layout->axes[a].blocks;
    for (int a = 0; a < 3; a++) {
        const layout_axis *axis = &layout->axes[a];
        output->size[a] = axis->size;
        output->block[a] = axis_uniform_width(axis);
        chunk[a] = output->block[a] ? output->block[a] : ceil_div(axis->size, axis->blocks);
        if (blocks > max64(MAX_BLOCK_CHUNKS, layout_ranks(layout)))
            chunk[a] *= ceil_div(JOINED_CHUNK, chunk[a]);
        chunk[a] =
            min64(writer->options.chunk[a] ? writer->options.chunk[a] : chunk[a], axis->size);
    }
    const int64_t value_bytes = (int64_t)hblock_type_size(output->field->type);
    while (hblock_box_volume(box_of_size(chunk)) * value_bytes >
           most_chunk_bytes(writer, count_chunks(output->size, chunk))) {
        const int slowest = chunk[2] > 1 ? 2 : chunk[1] > 1 ? 1 : 0;
        chunk[slowest] = split_width(chunk[slowest]);
    }
}

static bool cuts_cross_chunks(const layout_axis *axis, int64_t chunk)
{
    for (int64_t block = 1; block < axis->blocks; block++)
        if (axis_cut(axis, block) % chunk)
            return true;
    return false;
}

/* False if each chunk already lies on one rank. */
static bool recut_on_chunks(hblock_layout *layout, const int64_t chunk[3])
{
    bool changed = false;
    for (int a = 0; a < 3; a++) {
        layout_axis *axis = &layout->axes[a];
        if (!cuts_cross_chunks(axis, chunk[a]))
            continue;
        const int64_t width = ceil_div(ceil_div(axis->size, axis->ranks), chunk[a]) * chunk[a];
        *axis = (layout_axis){axis->size, ceil_div(axis->size, width), axis->ranks, .width = width};
        changed = true;
    }
    return changed;
}

static hblock_status allocate_blocks(const held_blocks *moved, void *blocks[], hblock_error *error)
{
    const hblock_layout *layout = &moved->shape.layout;
    for (int64_t slot = 0; blocks && slot < hblock_layout_block_count(layout, moved->rank); slot++)
        if (!(blocks[slot] = hblock_buffer_create(
                  (size_t)hblock_box_volume(hblock_layout_box(layout, moved->rank, slot, NULL)) *
                  moved->sample_bytes)))
            return FAIL_MEMORY(error);
    return blocks ? HBLOCK_OK : FAIL_MEMORY(error);
}

static hblock_status move_and_write(const hblock_writer *writer, const held_blocks *held,
                                    const hblock_layout *recut, field_output *output,
                                    hblock_error *error)
{
    const int64_t count = hblock_layout_block_count(recut, held->rank);
    void **blocks = calloc((size_t)count + 1, sizeof *blocks);
    held_blocks moved = {{.layout = *recut}, blocks, held->sample_bytes, held->rank, 0};
    exchange_spec spec = exchange_in_place(&held->shape, held->sample_bytes, held->rank);
    spec.to = moved.shape;
    spec.in_place = false;
    exchange *run = NULL;
    hblock_status status = allocate_blocks(&moved, blocks, error);
    status = agree(writer->comm, status == HBLOCK_OK ? exchange_create(&spec, &run, error) : status,
                   error);
    if (status == HBLOCK_OK)
        status = agree(writer->comm, exchange_run(run, writer->comm, held->blocks, blocks, error),
                       error);
    exchange_destroy(&run);
    output->context = &moved;
    if (status == HBLOCK_OK)
        status = write_chunks(writer, output, error);
    output->context = NULL;
    for (int64_t slot = 0; blocks && slot < count; slot++)
        hblock_buffer_release(blocks[slot]);
    free(blocks);
    return status;
}

static hblock_status check_blocks(const hblock_field *field, const held_blocks *held,
                                  hblock_error *error)
{
    const layout_axis *axes = held->shape.layout.axes;
    TRY(check_field(field, (int64_t[]){axes[0].size, axes[1].size, axes[2].size}, error));
    for (int64_t slot = hblock_layout_block_count(&held->shape.layout, held->rank); slot--;)
        if (!held->blocks || !held->blocks[slot])
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a block of %s has no array", field->name);
    return HBLOCK_OK;
}

static hblock_status write_field(const hblock_writer *writer, const hblock_field *field,
                                 void *const blocks[], hblock_error *error)
{
    held_blocks held = {.blocks = blocks, .rank = hblock_comm_rank(writer->comm)};
    TRY(shape_of_arguments(writer->comm, field->layout, field->ghosts, &held.shape, error));
    TRY(agree(writer->comm, check_blocks(field, &held, error), error));
    held.sample_bytes = hblock_type_size(field->type) * (size_t)max64(field->components, 1);
    TRY(comm_require_same(
        writer->comm, hash_number(hash_text(field->type, field->name), (int64_t)held.sample_bytes),
        "the ranks gave different names, types or components", error));

    field_output output = {field, .next_part = next_block, .context = &held};
    hblock_layout recut = held.shape.layout;
    choose_chunks(writer, &recut, &output);
    return recut_on_chunks(&recut, output.chunk)
               ? move_and_write(writer, &held, &recut, &output, error)
               : write_chunks(writer, &output, error);
}

hblock_status hblock_write_field(hblock_writer *writer, const hblock_field *field,
                                 void *const blocks[], hblock_error *error)
{
    TRY(check_in_step(writer, error));
    hblock_error cause;
    return note_outcome(writer, write_field(writer, field, blocks, &cause), &cause, error);
}

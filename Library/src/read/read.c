#include "read/read.h"

#include "base/numbers.h"
#include "decomp/halo.h"
#include "read/component.h"
#include "read/maps.h"
#include "read/refined/canvas.h"
#include "read/slicing.h"
#include "read/unpack.h"

#include <inttypes.h>
#include <stdlib.h>

/* The blocks of the first component that is not a constant, or NULL. */
static const block_list *first_stored(const stored_field *v)
{
    for (size_t s = 0; s < v->components.count; s++)
        if (!v->components.items[s].is_constant)
            return &v->components.items[s].blocks;
    return NULL;
}

hblock_status check_readable(const sampled_field *field, hblock_error *error)
{
    const char *problem = field->at.stored->problem;
    return problem ? FAIL(error, HBLOCK_ERROR_FORMAT, "%s: array %s: %s", field->file->path,
                          field->name, problem)
                   : HBLOCK_OK;
}

hblock_status describe_field(reading *shared, const sampled_field *field, chunking chunks[3],
                             storage *stored, hblock_error *error)
{
    const stored_field *v = field->at.stored;
    TRY(check_readable(field, error));
    *stored = (storage){0};
    memset(chunks, 0, 3 * sizeof *chunks);
    const block_list *blocks = first_stored(v);
    if (levels_of(v)) {
        chunking_of_leaves(&field->samples, levels_of(v), v->scale, chunks);
    } else if (blocks && blocks->count > 1) { /* Then no file need be opened. */
        chunking_of_blocks(&field->samples, blocks, chunks);
    } else if (blocks) {
        const stored_block *only = blocks->items;
        const known_dataset *known = find_known(shared, field, only);
        if (known)
            *stored = known->stored;
        else
            TRY(describe_dataset(&shared->files, (stored_dataset){only->file, only->dataset},
                                 stored, error));
        chunking_of(&field->samples, only, stored, chunks);
    }
    return HBLOCK_OK;
}

hblock_status look_at_chunks(reading *shared, const sampled_field *field, chunking chunks[3],
                             hblock_error *error)
{
    return describe_field(shared, field, chunks, &(storage){0}, error);
}

/* Reads `box` once, and gives each place its part. */
static hblock_status read_box(reading *shared, const sampled_field *field, hblock_box box,
                              box_memory places[], size_t count, hblock_error *error)
{
    const stored_field *v = field->at.stored;
    for (size_t s = 0; s < v->components.count; s++) {
        const stored_component *from = &v->components.items[s];
        const component_read read = {shared, *field, from, v->type};
        const bool is_shifted = from->shift[0] != 0 || from->shift[1] != 0 || from->shift[2] != 0;
        if (!is_shifted && !from->patches && !from->is_padding)
            TRY(read_component(&read, box, places, count, error));
        for (size_t i = 0; i < count; i++) {
            if (from->is_padding)
                fill_with(0, 1, v->type, places[i]);
            else if (from->patches)
                TRY(fill_canvases(&read, &(canvas){v->scale, &field->samples, places[i]}, 1,
                                  error));
            else if (is_shifted)
                TRY(read_shifted_component(&read, places[i], error));
            places[i].data += (size_t)from->component_count * hblock_type_size(v->type);
        }
    }
    return HBLOCK_OK;
}

hblock_status read_box_alone(reading *shared, const sampled_field *field, box_memory place,
                             hblock_error *error)
{
    return read_box(shared, field, place.box, &place, 1, error);
}

/* What the block's array has no room for goes straight into the messages that carry it away. */
static hblock_status read_block(reading *shared, const array_read *read, const hblock_layout *held,
                                int64_t slot, hblock_error *error)
{
    box_memory array = block_memory(&read->shape, read->rank, slot, read->blocks[slot],
                                    sample_bytes(&read->field));
    if (!held)
        return read_box(shared, &read->field, array.box, &array, 1, error);
    const hblock_box box = layout_block_box(held, layout_block(held, read->rank, slot), NULL);
    if (hblock_box_volume(box) == 0)
        return HBLOCK_OK;
    const exchange *run = read->plan->exchange;
    box_memory *places = malloc((exchange_overhang(run, slot, NULL, NULL) + 1) * sizeof *places);
    if (!places)
        return FAIL_MEMORY(error);
    size_t count = exchange_overhang(run, slot, read->blocks, places);
    if (hblock_box_volume(box_intersect(box, array.box)))
        places[count++] = box_memory_part(array, box_intersect(box, array.box));
    const hblock_status status = read_box(shared, &read->field, box, places, count, error);
    free(places);
    return status;
}

/* A chunk that a cut crosses goes whole to one side, so that it is decoded once. */
static hblock_status prepare_exchange(const array_read *read, const chunking snapped[3],
                                      hblock_layout *held, hblock_error *error)
{
    exchange_spec spec = exchange_in_place(&read->shape, sample_bytes(&read->field), read->rank);
    for (int a = 0; snapped && a < 3; a++)
        spec.held.axes[a].snapped = snapped[a];
    *held = spec.held;
    const uint64_t fingerprint =
        hash_numbers(layout_fingerprint(held, &read->shape.widths),
                     (int64_t[]){(int64_t)spec.sample_bytes, spec.rank}, 2);
    if (read->plan->exchange && read->plan->fingerprint == fingerprint)
        return HBLOCK_OK;
    exchange_destroy(&read->plan->exchange);
    read->plan->fingerprint = fingerprint;
    return exchange_create(&spec, &read->plan->exchange, error);
}

typedef struct {
    const array_read *read;
    hblock_layout *held; /* NULL if nothing will be exchanged. */
    reading *shared;
} share;

static hblock_status read_share(void *context, hblock_error *error)
{
    const share *mine = context;
    const array_read *read = mine->read;
    hblock_layout *held = mine->held;
    chunking chunks[3];
    storage stored;
    TRY(describe_field(mine->shared, &read->field, chunks, &stored, error));
    if (held)
        TRY(prepare_exchange(read, stored.is_encoded ? chunks : NULL, held, error));
    const int64_t blocks = hblock_layout_block_count(&read->shape.layout, read->rank);
    for (int64_t slot = 0; slot < blocks; slot++)
        TRY(read_block(mine->shared, read, held, slot, error));
    return HBLOCK_OK;
}

hblock_status require_same_contents(const hblock_comm *comm, const char *path, uint64_t fingerprint,
                                    hblock_error *error)
{
    const hblock_status status =
        comm_require_same(comm, fingerprint,
                          "the ranks see different contents, or ask for different parts. If the "
                          "file has changed, reload it",
                          error);
    if (status == HBLOCK_OK)
        return HBLOCK_OK;
    error_prefix(error, "%s", path);
    return agree(comm, status, error); /* The paths may differ too. */
}

hblock_status require_same_array(const hblock_comm *comm, const sampled_field *field,
                                 hblock_error *error)
{
    const stored_field *v = field->at.stored;
    uint64_t hash = hash_numbers(hash_text(0, field->name), v->size, 3);
    hash = hash_numbers(hash, (int64_t[]){v->type, v->component_count, field->at.time_index}, 3);
    for (int a = 0; a < 3; a++) {
        const axis_sampling *axis = &field->samples.axes[a];
        hash = hash_numbers(hash, (int64_t[]){axis->first, axis->step, axis->count}, 3);
    }
    for (size_t s = 0; s < v->components.count; s++) {
        const block_list *blocks = &v->components.items[s].blocks;
        const block_form *form = blocks->items->form;
        hash = hash_number(hash_text(hash, form->axes), (int64_t)blocks->count);
        hash = hash_real(hash_real(hash, form->packing.scale), form->packing.offset);
    }
    return require_same_contents(comm, field->file->path, hash_real(hash, field->time), error);
}

hblock_status read_array(const hblock_comm *comm, const array_read *read, reading *shared,
                         hblock_error *error)
{
    if (hblock_comm_size(comm) > 1 ||
        hblock_layout_block_count(&read->shape.layout, read->rank) > 1)
        TRY(share_maps(comm, shared, &read->field, NULL, error));
    if (hblock_comm_size(comm) < layout_ranks(&read->shape.layout))
        return read_share(&(share){read, NULL, shared}, error);
    hblock_layout held = {0};
    TRY(reading_turn(shared, comm, read_share, &(share){read, &held, shared}, error));
    const double started = seconds_now();
    TRY(require_same_contents(comm, read->field.file->path,
                              layout_fingerprint(&held, &read->shape.widths), error));
    TRY(agree(comm, exchange_run(read->plan->exchange, comm, read->blocks, read->blocks, error),
              error));
    shared->job.cost.exchange_seconds += seconds_now() - started;
    return HBLOCK_OK;
}

hblock_status find_whole_array(const hblock_file *file, int step, const char *name,
                               sampled_field *field, hblock_error *error)
{
    TRY(check_step(file, step, error));
    const char *path = file->catalog->steps.items[step].file->path;
    const int index = hblock_file_find_array(file, name);
    hblock_array_info info;
    if (!hblock_file_array(file, index, step, &info))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: step %d has no array %s", path, step, name);
    selected_mesh selected;
    TRY(select_mesh(file, &(hblock_selection){.step = step, .grid = info.grid}, &selected, error));
    sample_field(file, index, step, &selected, field);
    return HBLOCK_OK;
}

hblock_status hblock_file_storage(const hblock_file *file, int array, int step,
                                  hblock_storage *stored, hblock_error *error)
{
    hblock_array_info info;
    if (!hblock_file_array(file, array, -1, &info))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "there is no array %d", array);
    sampled_field field = {0};
    TRY(find_whole_array(file, step, info.name, &field, error));
    TRY(check_readable(&field, error));
    *stored = (hblock_storage){0};
    const block_list *blocks = first_stored(field.at.stored);
    if (!blocks)
        return HBLOCK_OK;
    const stored_block *first = blocks->items;
    open_files files = {0};
    storage found;
    const hblock_status status =
        describe_dataset(&files, (stored_dataset){first->file, first->dataset}, &found, error);
    open_files_close(&files);
    TRY(status);
    memcpy(stored->filters, found.filters, sizeof stored->filters);
    for (int a = 0; found.is_chunked && a < 3; a++) {
        const char *at = strchr(first->form->axes, axis_letter(a));
        stored->chunk[a] = at ? found.chunk[at - first->form->axes] : 1;
    }
    return HBLOCK_OK;
}

static hblock_status find_array_of_layout(const hblock_file *file, int step, const char *name,
                                          array_read *read, hblock_error *error)
{
    TRY(find_whole_array(file, step, name, &read->field, error));
    const int64_t *size = read->field.at.stored->size;
    for (int a = 0; a < 3; a++)
        if (read->shape.layout.axes[a].size != size[a])
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: on %c, array %s has %" PRId64 " samples and the layout %" PRId64,
                        read->field.file->path, axis_letter(a), name, size[a],
                        read->shape.layout.axes[a].size);
    return HBLOCK_OK;
}

hblock_status read_by_name(const hblock_comm *comm, reading *shared, const hblock_file *file,
                           int step, const char *name, const hblock_layout *layout,
                           const hblock_ghosts *ghosts, void *const blocks[], hblock_error *error)
{
    plan_cache plan = {0};
    array_read read = {.rank = hblock_comm_rank(comm), .blocks = blocks, .plan = &plan};
    TRY(shape_of_arguments(comm, layout, ghosts, &read.shape, error));
    TRY(agree(comm, find_array_of_layout(file, step, name, &read, error), error));
    TRY(require_same_array(comm, &read.field, error));
    for (int64_t slot = 0; slot < hblock_layout_block_count(layout, read.rank); slot++)
        shared->job.samples_wanted +=
            read.field.at.stored->component_count *
            hblock_box_volume(hblock_layout_box(layout, read.rank, slot, NULL));
    const hblock_status status = read_array(comm, &read, shared, error);
    exchange_destroy(&plan.exchange);
    return status;
}

hblock_status hblock_read(const hblock_comm *comm, const hblock_file *file, int step,
                          const char *name, const hblock_layout *layout,
                          const hblock_ghosts *ghosts, void *const blocks[],
                          const hblock_read_options *options, hblock_cost *cost,
                          hblock_error *error)
{
    reading shared = reading_begin(options, comm ? comm->core_sharers : 1);
    const hblock_status status =
        read_by_name(comm, &shared, file, step, name, layout, ghosts, blocks, error);
    reading_end(&shared);
    if (cost)
        *cost = shared.job.cost;
    return status;
}

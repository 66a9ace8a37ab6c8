/* How a mesh's cells are cut into pieces, and cropped to what a filter asks for. */
#include "base/numbers.h"
#include "decomp/balance.h"
#include "read/piece/held.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_PIECE_BLOCKS 32768

typedef struct {
    reading *shared;
    const selected_mesh *selected;
    held_values *kept, *next;
} cutting;

static bool holds_all(const held_values *held, const held_values *next)
{
    bool has_all = held->subject == next->subject;
    for (size_t i = 0; has_all && i < next->array_count; i++)
        has_all = held_find(held, next->arrays[i].index) != NULL;
    return has_all;
}

void choose_crop(const hblock_comm *comm, const held_values *held, const selected_mesh *selected,
                 const hblock_box *asked, held_values *next)
{
    const hblock_box whole = all_samples(&selected->cells);
    hblock_box crop = whole;
    /* With this margin, a rank that only touches the asked points still gives them, ghosts and all.
     */
    const int64_t margin = 1 + (int64_t)next->ghost_levels;
    for (int a = 0; asked && hblock_box_volume(*asked) > 0 && a < 3; a++) {
        crop.lo[a] = clamp64(asked->lo[a] - margin, 0, whole.hi[a] - 1);
        crop.hi[a] = clamp64(asked->hi[a] - 1 + margin, crop.lo[a] + 1, whole.hi[a]);
    }
    if (holds_all(held, next) && (!held->is_cropped || box_contains(held->crop, crop)))
        crop = held->is_cropped ? held->crop : whole;
    const uint64_t fingerprint = hash_numbers(hash_numbers(0, crop.lo, 3), crop.hi, 3);
    next->is_cropped =
        comm_require_same(comm, fingerprint, "", NULL) == HBLOCK_OK && !box_contains(crop, whole);
    next->crop = next->is_cropped ? crop : whole;
}

static hblock_status make_layout(const cutting *work, hblock_error *error)
{
    const run_settings *settings = work->shared->view->settings;
    const bool is_cyclic = settings->distribution == DISTRIBUTION_CYCLIC;
    held_values *next = work->next;
    hblock_layout_spec spec = {.ranks = next->pieces};
    bool has_size = false;
    for (int a = 0; a < 3; a++) {
        spec.size[a] = work->selected->cells.axes[a].count;
        spec.block_size[a] = is_cyclic ? settings->block_size[a] : 0;
        spec.rule[a] = spec.block_size[a] ? HBLOCK_RULE_CYCLIC : HBLOCK_RULE_BALANCED;
        has_size |= spec.block_size[a] != 0;
    }
    const held_array *guide =
        NULL; /* The cuts follow the chunks of the array that has most to read. */
    for (const held_array *values = next->arrays; values < next->arrays + next->array_count;
         values++)
        guide = !guide || values->sample_bytes > guide->sample_bytes ? values : guide;
    chunking chunks[3] = {0};
    if (guide && (spec.ranks > 1 || is_cyclic))
        TRY(describe_field(work->shared, &guide->field, chunks, &(storage){0}, error));
    TRY(layout_init(&next->cells, &spec, chunks, error));
    if (is_cyclic && !has_size)
        layout_scatter(&next->cells, chunks);
    const int64_t blocks = hblock_layout_block_count(&next->cells, 0);
    if (blocks > MAX_PIECE_BLOCKS)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "a rank would get %" PRId64 " blocks, more than the limit of %d; choose a "
                    "larger BlockSize",
                    blocks, MAX_PIECE_BLOCKS);
    return HBLOCK_OK;
}

/* A deal points into its catalog. Blocks that are only mirrored need none. */
static hblock_status take_refined_blocks(const cutting *work, hblock_error *error)
{
    held_values *kept = work->kept, *next = work->next;
    if (kept && kept->dealt && (next->is_mirrored || kept->edition == next->edition)) {
        next->dealt = kept->dealt;
        next->edition = kept->edition;
        kept->dealt = NULL;
    } else {
        if (!(next->dealt = calloc(1, sizeof *next->dealt)))
            return FAIL_MEMORY(error);
        const hblock_status status =
            deal_blocks(work->selected, next->rank, next->pieces, next->dealt, error);
        if (status != HBLOCK_OK)
            error_name_file(error, work->shared->view->catalog->source.files->path);
        TRY(status);
    }
    const deal *dealt = next->dealt;
    if (!(next->refined = calloc((size_t)dealt->own_count + 1, sizeof *next->refined)))
        return FAIL_MEMORY(error);
    next->block_count = dealt->own_count;
    for (int64_t slot = 0; slot < dealt->own_count; slot++) {
        const stored_block *own = dealt->own[slot];
        next->refined[slot] =
            (refined_block){own->level, own->box, all_samples(&dealt->selected[own->level].cells)};
    }
    return HBLOCK_OK;
}

/* The slowest axis keeps a slab's values together on disk, unless it is too short to cut evenly. */
static int axis_to_cut(hblock_box cells, int pieces)
{
    int best = 2;
    for (int a = 1; a >= 0 && cells.hi[best] < pieces; a--)
        best = cells.hi[a] > cells.hi[best] ? a : best;
    return best;
}

/* The layers of all loose blocks are laid end to end, and each rank takes an even share. */
static hblock_status take_loose_blocks(const cutting *work, hblock_error *error)
{
    const view *chosen = work->shared->view;
    held_values *next = work->next;
    const size_t count = work->selected->whole->loose_count;
    next->loose = calloc(count, sizeof *next->loose);
    next->refined = calloc(count, sizeof *next->refined);
    if (!next->loose || !next->refined)
        return FAIL_MEMORY(error);
    int64_t total = 0, before = 0;
    for (size_t i = 0; i < count; i++) {
        next->loose[i] = select_loose(&chosen->selections[chosen->mesh], work->selected, i);
        total += next->loose[i].whole ? hblock_box_volume(all_samples(&next->loose[i].cells)) : 0;
    }
    const int64_t share = ceil_div(total, next->pieces);
    for (size_t i = 0; i < count; i++) {
        if (!next->loose[i].whole)
            continue;
        const hblock_box all = all_samples(&next->loose[i].cells);
        const int a = axis_to_cut(all, next->pieces);
        const int64_t layer = hblock_box_volume(all) / all.hi[a];
        hblock_box own = all;
        own.lo[a] = max64(ceil_div(next->rank * share - before, layer), 0);
        own.hi[a] = min64(ceil_div((next->rank + 1) * share - before, layer), all.hi[a]);
        before += hblock_box_volume(all);
        if (own.lo[a] >= own.hi[a])
            continue;
        next->loose[next->block_count] = next->loose[i];
        next->refined[next->block_count++] = (refined_block){0, own, all};
    }
    return HBLOCK_OK;
}

static hblock_status cut_alone(void *context, hblock_error *error)
{
    const cutting *work = context;
    held_values *next = work->next;
    if (work->selected->whole->levels)
        return take_refined_blocks(work, error);
    if (work->selected->whole->loose)
        return take_loose_blocks(work, error);
    if (work->kept)
        next->cells = work->kept->cells;
    else
        TRY(make_layout(work, error));
    const int64_t count = hblock_layout_block_count(&next->cells, next->rank);
    /* A crop may leave a rank with no block. */
    next->block_count =
        count == 1 && hblock_box_volume(held_box(next, true, 0, 0)) == 0 ? 0 : count;
    return HBLOCK_OK;
}

hblock_status cut_mesh(reading *shared, const selected_mesh *selected, held_values *kept,
                       held_values *next, hblock_error *error)
{
    next->edition = shared->view->edition;
    return reading_turn(shared, cut_alone, &(cutting){shared, selected, kept, next}, error);
}

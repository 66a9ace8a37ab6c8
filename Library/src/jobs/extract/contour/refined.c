/*
 * The leaves are cut into tiles, which are dealt to the ranks in turn. A first pass finds the range
 * of each. A second reads those that may have surface, with the cells around them.
 */
#include "jobs/extract/contour/leaves.h"

#include "read/bricks.h"
#include "read/refined/refined.h"

#include <stdlib.h>

#define TILE_WIDTH (2 * MOST_CUBES - 1)
#define TILE_SAMPLES ((int64_t)(TILE_WIDTH + 4) * (TILE_WIDTH + 4) * (TILE_WIDTH + 4))
/* So many tiles at most are surveyed with one read. */
#define BATCH 64

typedef struct {
    contour_job *job;
    deal dealt;
    block_list tiles;
    int rank, ranks;
    int64_t batch;
} tiling;

static hblock_status cut_tiles(tiling *work, hblock_error *error)
{
    contour_job *job = work->job;
    TRY(deal_blocks(job->selected, work->rank, work->ranks, &work->dealt, error));
    stored_block *tiles = NULL;
    size_t count = 0;
    int64_t largest = 1;
    for (size_t b = 0; b < work->dealt.blocks.count; b++) {
        const stored_block *whole = &work->dealt.blocks.items[b];
        int64_t parts[3], index[3];
        for (int a = 0; a < 3; a++)
            parts[a] = ceil_div(whole->box.hi[a] - whole->box.lo[a], TILE_WIDTH);
        for (int64_t i = 0; i < parts[0] * parts[1] * parts[2]; i++) {
            if (!(tiles = arena_grow(&job->memory, tiles, count, sizeof *tiles)))
                return FAIL_MEMORY(error);
            tiles[count] = *whole;
            split_number(i, parts, index);
            for (int a = 0; a < 3; a++) {
                const int64_t first = whole->box.lo[a], width = whole->box.hi[a] - first;
                tiles[count].box.lo[a] = first + width * index[a] / parts[a];
                tiles[count].box.hi[a] = first + width * (index[a] + 1) / parts[a];
            }
            largest = max64(largest, hblock_box_volume(tiles[count++].box));
        }
    }
    if (count && !blocks_index(&job->memory, tiles, count, &work->tiles))
        return FAIL_MEMORY(error);
    work->batch = min64(TILE_SAMPLES / largest, BATCH);
    return hire_workers(job, 1 + job->turns_vectors, TILE_SAMPLES, error);
}

static hblock_status survey_batch(reading *reader, int thread, int64_t item, void *context,
                                  hblock_error *error)
{
    const tiling *work = context;
    const channel *field = work->job->channels;
    worker *own = work->job->workers[thread];
    const int64_t first = (item * work->ranks + work->rank) * work->batch,
                  count = min64(work->batch, (int64_t)work->tiles.count - first);
    canvas canvases[BATCH];
    char *next = own->read->data;
    for (int64_t i = 0; i < count; i++) {
        const stored_block *tile = &work->tiles.items[first + i];
        const selected_mesh *mesh = &work->dealt.selected[tile->level];
        canvases[i] =
            (canvas){mesh->scale, &mesh->cells, box_memory_dense(tile->box, next, field->bytes)};
        next += (size_t)hblock_box_volume(tile->box) * field->bytes;
    }
    TRY(reading_fill_canvases(reader, &field->sampled, canvases, (size_t)count, error));
    for (int64_t i = 0; i < count; i++) {
        const box_memory place = canvases[i].place;
        value_range columns[TILE_WIDTH], *range = (value_range *)work->job->kept->items + first + i;
        survey_columns(field->type, place, columns);
        for (int64_t x = 0; x < place.box.hi[0] - place.box.lo[0]; x++)
            *range = joined(*range, columns[x]);
        survey_finite(own, field->type, place, *range);
    }
    return HBLOCK_OK;
}

static hblock_box at_level(const tiling *work, hblock_box box, int from, int to)
{
    return box_at_scale(box, work->dealt.selected[from].scale, work->dealt.selected[to].scale);
}

static hblock_box grown(const tiling *work, hblock_box box, int level, int64_t margin)
{
    for (int a = 0; a < 3; a++) {
        box.lo[a] -= margin;
        box.hi[a] += margin;
    }
    return box_intersect(box, all_samples(&work->dealt.selected[level].cells));
}

typedef struct {
    const tiling *work;
    int level;
    value_range range;
    uint64_t levels_met;
    box_memory levels;
} search;

static void visit_tiles(search *found, hblock_box box, int last_level, block_visit *visit)
{
    for (int level = 0; level <= last_level; level++)
        blocks_meeting(&found->work->tiles, level, at_level(found->work, box, found->level, level),
                       visit, found);
}

static hblock_status add_range(const stored_block *tile, void *context)
{
    search *found = context;
    const value_range *ranges = found->work->job->kept->items;
    found->range = joined(found->range, ranges[tile - found->work->tiles.items]);
    found->levels_met |= (uint64_t)1 << tile->level;
    return HBLOCK_OK;
}

static hblock_status paint_level(const stored_block *tile, void *context)
{
    const search *found = context;
    const hblock_box box = box_intersect(
        found->levels.box, at_level(found->work, tile->box, tile->level, found->level));
    const box_memory to = box_memory_part(found->levels, box);
    for (int64_t z = 0; z < box.hi[2] - box.lo[2]; z++)
        for (int64_t y = 0; y < box.hi[1] - box.lo[1]; y++)
            memset(to.data + z * to.stride[2] + y * to.stride[1], tile->level,
                   (size_t)(box.hi[0] - box.lo[0]));
    return HBLOCK_OK;
}

/* Space that no leaf covers has no values, so its level does not matter. */
static hblock_status read_layer(const tiling *work, reading *reader, leaf_view *leaves, int level,
                                hblock_error *error)
{
    const stored_block *tile = leaves->tile;
    const hblock_box box = grown(
        work, at_level(work, grown(work, tile->box, tile->level, 1), tile->level, level), level, 1);
    const size_t cells = (size_t)hblock_box_volume(box), bytes = work->job->channels->bytes;
    char *memory = malloc(cells * (bytes + 1));
    if (!memory)
        return FAIL_MEMORY(error);
    layer *made = &leaves->layers[level];
    *made = (layer){box_memory_dense(box, memory, bytes),
                    box_memory_dense(box, memset(memory + cells * bytes, level, cells), 1)};
    visit_tiles(&(search){work, level, .levels = made->levels}, box,
                work->dealt.levels->level_count - 1, paint_level);
    return read_channel(work->job, reader, &leaves->meshes[level], 0, made->values, error);
}

/* A coarser cell's vector was repeated, and then turned at other centres than its own. The second
 * worker only lends its room. */
static hblock_status mend_vectors(const tiling *work, reading *reader, const leaf_view *leaves,
                                  int level, hblock_error *error)
{
    const contour_job *job = work->job;
    const box_memory *levels = &leaves->layers[leaves->tile->level].levels,
                     *fine = job->workers[0]->read;
    box_memory *coarse = job->workers[1]->read;
    const hblock_box box = grown(work, leaves->tile->box, leaves->tile->level, 1);
    TRY(read_others(job, reader, &leaves->meshes[level],
                    at_level(work, box, leaves->tile->level, level), coarse, error));
    const int64_t size[3] = {box.hi[0] - box.lo[0], box.hi[1] - box.lo[1], box.hi[2] - box.lo[2]};
    for (int64_t i = 0, index[3]; i < hblock_box_volume(box); i++) {
        split_number(i, size, index);
        const hblock_box cell = box_shift(box_shift((hblock_box){.hi = {1, 1, 1}}, box.lo), index);
        if (*box_memory_part(*levels, cell).data != level)
            continue;
        const hblock_box leaf = at_level(work, cell, leaves->tile->level, level);
        for (int c = 1; c < job->field_count; c++)
            box_copy(box_memory_part(coarse[c], leaf), box_memory_part(fine[c], cell));
    }
    return HBLOCK_OK;
}

static hblock_status march_tile(const tiling *work, reading *reader, worker *own, leaf_view *leaves,
                                uint64_t levels_met, hblock_error *error)
{
    contour_job *job = work->job;
    const stored_block *tile = leaves->tile;
    for (int level = job->request->has_normals ? 0 : tile->level; level <= tile->level; level++)
        if (levels_met >> level & 1)
            TRY(read_layer(work, reader, leaves, level, error));
    const box_memory values = leaves->layers[tile->level].values;
    window *view = &own->view;
    view->mesh = &leaves->meshes[tile->level];
    view->task = tile - work->tiles.items;
    TRY(read_others(job, reader, view->mesh, values.box, own->read, error));
    for (int level = 0; job->turns_vectors && level < tile->level; level++)
        if (levels_met >> level & 1)
            TRY(mend_vectors(work, reader, leaves, level, error));
    hblock_box cubes = tile->box;
    for (int a = 0; a < 3; a++)
        cubes.lo[a]--;
    for (int64_t place = 0; window_move(view, cubes, place); place++) {
        for (int c = 0; c < job->channel_count; c++)
            window_take(job, view, c, c ? own->read[c] : values);
        TRY(march(job, own, error));
    }
    return HBLOCK_OK;
}

static hblock_status do_tile(reading *reader, int thread, int64_t item, void *context,
                             hblock_error *error)
{
    const tiling *work = context;
    const stored_block *tile = &work->tiles.items[item * work->ranks + work->rank];
    search found = {work, tile->level, .range = NO_VALUES};
    visit_tiles(&found, grown(work, tile->box, tile->level, 1), tile->level, add_range);
    if (!holds_surface(work->job, found.range))
        return HBLOCK_OK;
    worker *own = work->job->workers[thread];
    leaf_view leaves = {tile, .meshes = work->dealt.selected};
    own->view.leaves = &leaves;
    const hblock_status status = march_tile(work, reader, own, &leaves, found.levels_met, error);
    own->view.leaves = NULL;
    for (int level = 0; level <= tile->level; level++)
        free(leaves.layers[level].values.data);
    return status;
}

static void take_stated_ranges(const tiling *work)
{
    for (size_t i = 0; i < work->tiles.count; i++) {
        const stored_block *tile = &work->tiles.items[i];
        const selected_mesh *mesh = &work->dealt.selected[tile->level];
        ((value_range *)work->job->kept->items)[i] =
            stated_range(work->job, &mesh->cells, mesh->scale, tile->box);
    }
    accept_stated_ranges(work->job, (int64_t)work->tiles.count);
}

static hblock_status contour_tiles(tiling *work, hblock_error *error)
{
    contour_job *job = work->job;
    TRY(agree(job->shared->comm, cut_tiles(work, error), error));
    const int64_t count = (int64_t)work->tiles.count, batches = ceil_div(count, work->batch);
    TRY(ranges_begin(job, count, error));
    if (!job->knows_ranges && states_ranges(job))
        take_stated_ranges(work);
    if (!job->knows_ranges)
        TRY(bricks_run(job->shared, 1, ceil_div(batches - work->rank, work->ranks), survey_batch,
                       work, error));
    TRY(ranges_end(job, count, error));
    return bricks_run(job->shared, 1, ceil_div(count - work->rank, work->ranks), do_tile, work,
                      error);
}

hblock_status contour_refined(contour_job *job, hblock_error *error)
{
    const hblock_comm *comm = job->shared->comm;
    uint64_t hash = job->selected->whole->levels->fingerprint;
    for (int c = 0; c < job->field_count; c++)
        hash = hash_field(hash, &job->channels[c].sampled);
    TRY(reading_agree(job->shared, HBLOCK_OK, hash, error));
    tiling work = {job, .rank = hblock_comm_rank(comm), .ranks = hblock_comm_size(comm)};
    const hblock_status status = contour_tiles(&work, error);
    arena_free(&work.dealt.memory);
    return status;
}

/*
 * Bricks are dealt to the ranks in turn. The thread that reads one finds the ranges of its pieces,
 * marches its inner zones, and keeps those pieces of seams that are likely to be needed.
 */
#include "jobs/extract/contour/zones.h"

#include <stdlib.h>

/* Pieces may take this, and as much again as the surface so far. */
#define KEPT_BYTES (24 * MIB)
/* For the bricks of all threads. */
#define READ_BYTES (24 * MIB)

typedef struct {
    const axis_run *const *runs[3];
    int64_t counts[3], count;
} brick_pieces;

static brick_pieces pieces_of(const zoning *zones, int64_t brick)
{
    brick_pieces made = {.count = 1};
    for (int a = 0; a < 3; brick /= zones->all.counts[a++]) {
        const int64_t *firsts = zones->axes[a].brick_firsts + brick % zones->all.counts[a];
        made.runs[a] = zones->axes[a].by_brick + firsts[0];
        made.count *= made.counts[a] = firsts[1] - firsts[0];
    }
    return made;
}

static zone_piece piece_at(const brick_pieces *all, int64_t slot)
{
    int64_t index[3];
    split_number(slot, all->counts, index);
    return (zone_piece){{all->runs[0][index[0]], all->runs[1][index[1]], all->runs[2][index[2]]}};
}

static value_range *range_of(const zoning *zones, zone_piece piece)
{
    return (value_range *)zones->job->kept->items + zone_of(zones, piece);
}

static void take_stated_ranges(const zoning *zones)
{
    const sampled_field *field = &zones->job->channels->sampled;
    zone_piece piece;
    for (int64_t zone = 0; zone < zone_count(zones); zone++)
        for (int64_t i = 0; piece_of_zone(zones, zone, i, &piece); i++) {
            hblock_box box;
            for (int a = 0; a < 3; a++) {
                box.hi[a] = min64(piece.runs[a]->core_hi, field->samples.axes[a].count);
                box.lo[a] = min64(piece.runs[a]->core_lo, field->samples.axes[a].count - 1);
            }
            value_range *range = range_of(zones, piece);
            *range = joined(
                *range, stated_range(zones->job, &field->samples, field->at.stored->scale, box));
        }
    accept_stated_ranges(zones->job, zone_count(zones));
}

static void find_wanted_bricks(zoning *zones)
{
    const value_range *ranges = zones->job->kept->items;
    zone_piece piece;
    for (int64_t zone = 0, count = zone_count(zones); zone < count; zone++)
        if (holds_surface(zones->job, ranges[zone]))
            for (int64_t i = 0; piece_of_zone(zones, zone, i, &piece); i++)
                if (brick_of(zones, piece) % zones->ranks == zones->rank)
                    zones->is_wanted[brick_of(zones, piece) / zones->ranks] = true;
}

/* `found` has room for the pieces, and then for the brick's columns. */
static void survey(const zoning *zones, worker *own, const brick_pieces *all, value_range found[])
{
    const hblock_type type = zones->job->channels->type;
    const hblock_box brick = own->read->box;
    value_range *columns = found + all->count, whole = NO_VALUES;
    for (int64_t row = 0; row < all->count; row += all->counts[0]) {
        const zone_piece first = piece_at(all, row);
        hblock_box box = brick;
        for (int a = 1; a < 3; a++) {
            box.lo[a] = min64(first.runs[a]->core_lo, brick.hi[a] - 1);
            box.hi[a] = min64(first.runs[a]->core_hi, brick.hi[a]);
        }
        survey_columns(type, box_memory_part(*own->read, box), columns);
        for (int64_t i = 0; i < all->counts[0]; i++) {
            const axis_run *run = all->runs[0][i];
            value_range range = NO_VALUES;
            for (int64_t x = run->core_lo; x < min64(run->core_hi, brick.hi[0]); x++)
                range = joined(range, columns[x - brick.lo[0]]);
            whole = joined(whole, found[row + i] = range);
        }
    }
    survey_finite(own, type, *own->read, whole);
#pragma omp critical
    for (int64_t slot = 0; slot < all->count; slot++) {
        value_range *range = range_of(zones, piece_at(all, slot));
        *range = joined(*range, found[slot]);
    }
}

/* The rest of a seam lies within a few samples of the piece, so its values are seldom far off. */
static bool is_likely(const contour_job *job, value_range own)
{
    const double reach = -2 * (own.least + own.minus_most);
    return holds_surface(job, (value_range){own.least - reach, own.minus_most - reach});
}

static hblock_status keep(zoning *zones, worker *own, const brick_pieces *all, int64_t slot,
                          char ***kept, hblock_error *error)
{
    const zone_piece piece = piece_at(all, slot);
    const int64_t list = *kept ? 0 : all->count * (int64_t)sizeof(int64_t),
                  bytes = list + piece_bytes(zones, piece);
    if (atomic_load(&zones->kept_bytes) + bytes > KEPT_BYTES + atomic_load(&zones->job->part_bytes))
        return HBLOCK_OK;
    atomic_fetch_add(&zones->kept_bytes, bytes);
    char *room = pool_room(&own->kept, (size_t)bytes);
    if (!room)
        return FAIL_MEMORY(error);
    own->kept.next += bytes;
    *kept = *kept ? *kept : (char **)room;
    pack_piece(zones, piece, own->read, (*kept)[slot] = room + list);
    return HBLOCK_OK;
}

/* `found` is NULL if the ranges of all zones are known. */
static hblock_status use_pieces(zoning *zones, reading *reader, worker *own, int64_t brick,
                                const value_range found[], hblock_error *error)
{
    const contour_job *job = zones->job;
    const brick_pieces all = pieces_of(zones, brick);
    bool has_others = false;
    for (int64_t slot = 0; slot < all.count; slot++) {
        const zone_piece piece = piece_at(&all, slot);
        if (found && !is_inner(piece) ? !is_likely(job, found[slot])
                                      : !holds_surface(job, *range_of(zones, piece)))
            continue;
        if (!has_others)
            TRY(read_others(job, reader, job->selected, brick_box(&zones->all, brick), own->read,
                            error));
        has_others = true;
        zone_piece first;
        piece_of_zone(zones, zone_of(zones, piece), 0, &first);
        if (!is_inner(piece))
            TRY(keep(zones, own, &all, slot, &zones->kept[brick / zones->ranks], error));
        else if (slot_of(zones, first) == slot)
            TRY(march_zone(zones, own, zone_of(zones, piece), NULL, error));
    }
    return HBLOCK_OK;
}

static hblock_status do_brick(reading *reader, int thread, int64_t item, void *context,
                              hblock_error *error)
{
    zoning *zones = context;
    const contour_job *job = zones->job;
    worker *own = job->workers[thread];
    const int64_t brick = item * zones->ranks + zones->rank;
    if (job->knows_ranges && !zones->is_wanted[item])
        return HBLOCK_OK;
    const hblock_box box = brick_box(&zones->all, brick);
    TRY(read_contoured(job, reader, job->selected, box, own->read, error));
    if (job->knows_ranges)
        return use_pieces(zones, reader, own, brick, NULL, error);
    const brick_pieces all = pieces_of(zones, brick);
    value_range *found = calloc((size_t)(all.count + box.hi[0] - box.lo[0]), sizeof *found);
    if (!found)
        return FAIL_MEMORY(error);
    survey(zones, own, &all, found);
    const hblock_status status = use_pieces(zones, reader, own, brick, found, error);
    free(found);
    return status;
}

static hblock_status begin_bricks(zoning *zones, hblock_error *error)
{
    contour_job *job = zones->job;
    sampled_field *fields = ARENA_NEW(&job->memory, sampled_field, (size_t)job->channel_count);
    TRY(agree(job->shared->comm, fields ? HBLOCK_OK : FAIL_MEMORY(error), error));
    size_t count = 0;
    for (int c = 0; c < job->channel_count; c++)
        if (job->channels[c].sampled.name)
            fields[count++] = job->channels[c].sampled;
    return bricks_begin(job->shared, fields, count, &zones->all, error);
}

static hblock_status prepare(zoning *zones, int64_t *items, hblock_error *error)
{
    contour_job *job = zones->job;
    TRY(cut_zones(zones, error));
    *items = ceil_div(brick_count(&zones->all) - zones->rank, zones->ranks);
    zones->kept = ARENA_NEW(&job->memory, char **, (size_t)*items + 1);
    zones->is_wanted = ARENA_NEW(&job->memory, bool, (size_t)*items + 1);
    if (!zones->kept || !zones->is_wanted)
        return FAIL_MEMORY(error);
    int64_t bytes = (int64_t)sizeof(worker);
    for (int c = 0; c < job->channel_count; c++)
        bytes += zones->all.most_samples * (int64_t)job->channels[c].bytes;
    const int threads =
        has_curve(job) ? 1 : (int)clamp64(READ_BYTES / bytes, 1, zones->all.threads);
    return hire_workers(job, threads, zones->all.most_samples, error);
}

hblock_status contour_uniform(contour_job *job, hblock_error *error)
{
    const hblock_comm *comm = job->shared->comm;
    zoning zones = {job, .rank = hblock_comm_rank(comm), .ranks = hblock_comm_size(comm)};
    int64_t items = 0;
    TRY(begin_bricks(&zones, error));
    TRY(agree(comm, prepare(&zones, &items, error), error));
    TRY(ranges_begin(job, zone_count(&zones), error));
    if (!job->knows_ranges && states_ranges(job))
        take_stated_ranges(&zones);
    if (job->knows_ranges)
        find_wanted_bricks(&zones);
    TRY(bricks_run(job->shared, job->threads, items, do_brick, &zones, error));
    TRY(ranges_end(job, zone_count(&zones), error));
    TRY(march_seams(&zones, error));
    for (int t = 0; t < job->threads; t++)
        pool_free(&job->workers[t]->kept);
    return HBLOCK_OK;
}

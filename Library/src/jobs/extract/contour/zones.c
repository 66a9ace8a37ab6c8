#include "jobs/extract/contour/zones.h"

/* Zones grow where there would be more, so that their ranges stay small. */
#define MOST_ZONES MIB

/* Bricks are cut from the contoured field, but cover the points, each of which counts once. */
static void fit_bricks(zoning *zones)
{
    bricks *all = &zones->all;
    all->most_samples = 1;
    for (int a = 0; a < 3; a++) {
        const int64_t size = zones->job->selected->points.axes[a].count - zones->job->wraps[a];
        int64_t *cuts = all->cuts[a], widest = 0;
        all->counts[a] -= cuts[all->counts[a] - 1] == size;
        /* A curve's positions come with its cells, so the last points may not be alone. */
        all->counts[a] -= !zones->job->wraps[a] && cuts[all->counts[a] - 1] == size - 1;
        cuts[all->counts[a]] = size;
        for (int64_t b = 0; b < all->counts[a]; b++)
            widest = max64(widest, cuts[b + 1] - cuts[b]);
        all->most_samples *= widest;
    }
}

/* Gives the number of zones. `cuts` may be NULL. */
static int64_t cut_axis(const zoning *zones, int a, int64_t width, int64_t cuts[])
{
    const int64_t count = zones->all.counts[a], *borders = zones->all.cuts[a],
                  first = -(int64_t)zones->job->on_cells,
                  end = zones->job->selected->points.axes[a].count - 1;
    const bool has_end_seams = zones->job->wraps[a] && count > 1;
    int64_t made = 0, last = first;
    for (int64_t b = 0; b <= count; b++) {
        const int64_t start = b == count               ? end
                              : b > 0 || has_end_seams ? min64(borders[b] + 1, end)
                                                       : first,
                      stop = b + 1 < count + has_end_seams ? borders[b + 1] - 2 : end,
                      parts = stop > start ? ceil_div(stop - start, width) : 0;
        for (int64_t i = 0; i <= parts; i++) {
            const int64_t cut = i ? start + (stop - start) * i / parts : start;
            made += cut > last;
            last = max64(last, cut);
            if (cuts)
                cuts[made] = last;
        }
    }
    if (cuts)
        cuts[0] = first;
    return made;
}

static int64_t brick_with(const bricks *all, int a, int64_t sample)
{
    int64_t lo = 0;
    for (int64_t hi = all->counts[a]; hi - lo > 1;)
        *(all->cuts[a][(lo + hi) / 2] <= sample ? &lo : &hi) = (lo + hi) / 2;
    return lo;
}

static bool list_runs(zoning *zones, int a, int64_t zone)
{
    zone_axis *axis = &zones->axes[a];
    const int64_t *borders = zones->all.cuts[a], size = borders[zones->all.counts[a]],
                  *cubes = axis->cuts + zone, first = axis->zone_firsts[zone];
    const bool wraps = zones->job->wraps[a];
    int64_t count = first;
    bool is_inner = true;
    for (int64_t node = wraps ? cubes[0] - 1 : max64(cubes[0] - 1, 0),
                 end = wraps ? cubes[1] + 2 : min64(cubes[1] + 2, size);
         node < end; count++) {
        axis_run run = {zone, .lo = modulo(node, size)};
        run.brick = brick_with(&zones->all, a, run.lo);
        run.shift = node - run.lo;
        run.hi = min64(end - run.shift, borders[run.brick + 1]);
        run.core_lo = clamp64(cubes[0] - run.shift, run.lo, run.hi - 1);
        run.core_hi = clamp64(cubes[1] + 1 - run.shift, run.core_lo + 1, run.hi);
        run.slot = axis->brick_firsts[run.brick + 1]++;
        if (!(axis->runs = arena_grow(&zones->job->memory, axis->runs, (size_t)count, sizeof run)))
            return false;
        axis->runs[count] = run;
        is_inner &= run.brick == axis->runs[first].brick;
        node = run.hi + run.shift;
    }
    for (int64_t i = first; i < count; i++)
        axis->runs[i].is_inner = is_inner;
    axis->zone_firsts[zone + 1] = count;
    return true;
}

static bool make_axis(zoning *zones, int a, int64_t width)
{
    arena *memory = &zones->job->memory;
    zone_axis *axis = &zones->axes[a];
    const size_t count = (size_t)zones->counts[a];
    axis->cuts = ARENA_NEW(memory, int64_t, count + 1);
    axis->zone_firsts = ARENA_NEW(memory, int64_t, count + 1);
    axis->brick_firsts = ARENA_NEW(memory, int64_t, (size_t)zones->all.counts[a] + 1);
    if (!axis->cuts || !axis->zone_firsts || !axis->brick_firsts)
        return false;
    cut_axis(zones, a, width, axis->cuts);
    for (int64_t zone = 0; zone < zones->counts[a]; zone++)
        if (!list_runs(zones, a, zone))
            return false;
    for (int64_t b = 0; b < zones->all.counts[a]; b++)
        axis->brick_firsts[b + 1] += axis->brick_firsts[b];
    if (!(axis->by_brick = ARENA_NEW(memory, const axis_run *, (size_t)axis->zone_firsts[count])))
        return false;
    for (const axis_run *run = axis->runs; run < axis->runs + axis->zone_firsts[count]; run++)
        axis->by_brick[axis->brick_firsts[run->brick] + run->slot] = run;
    return true;
}

hblock_status cut_zones(zoning *zones, hblock_error *error)
{
    fit_bricks(zones);
    int64_t width = MOST_CUBES - 1;
    for (;; width *= 2) {
        for (int a = 0; a < 3; a++)
            zones->counts[a] = cut_axis(zones, a, width, NULL);
        if (zone_count(zones) <= MOST_ZONES || width > zones->all.most_samples)
            break;
    }
    for (int a = 0; a < 3; a++)
        if (!make_axis(zones, a, width))
            return FAIL_MEMORY(error);
    return HBLOCK_OK;
}

bool piece_of_zone(const zoning *zones, int64_t zone, int64_t number, zone_piece *piece)
{
    for (int a = 0; a < 3; zone /= zones->counts[a++]) {
        const int64_t *firsts = zones->axes[a].zone_firsts + zone % zones->counts[a],
                      count = firsts[1] - firsts[0];
        piece->runs[a] = &zones->axes[a].runs[firsts[0] + number % count];
        number /= count;
    }
    return number == 0;
}

int64_t slot_of(const zoning *zones, zone_piece piece)
{
    int64_t slot = 0;
    for (int a = 2; a >= 0; a--) {
        const int64_t *firsts = zones->axes[a].brick_firsts + piece.runs[a]->brick;
        slot = slot * (firsts[1] - firsts[0]) + piece.runs[a]->slot;
    }
    return slot;
}

/* Where a channel lies in a packed piece. It moves `offset` on to the next. */
static box_memory packed_channel(const zoning *zones, zone_piece piece, int number, char *packed,
                                 int64_t *offset)
{
    const channel *own = &zones->job->channels[number];
    hblock_box box = all_samples(samples_of(zones->job->selected, own->on_cells));
    for (int a = 0; a < 3; a++) {
        box.lo[a] = piece.runs[a]->lo;
        box.hi[a] = min64(box.hi[a], piece.runs[a]->hi);
    }
    const box_memory place = box_memory_dense(box, packed ? packed + *offset : NULL, own->bytes);
    *offset += 8 * ceil_div(hblock_box_volume(box) * (int64_t)own->bytes, 8);
    return place;
}

int64_t piece_bytes(const zoning *zones, zone_piece piece)
{
    int64_t bytes = 0;
    for (int c = 0; c < zones->job->channel_count; c++)
        packed_channel(zones, piece, c, NULL, &bytes);
    return bytes;
}

void pack_piece(const zoning *zones, zone_piece piece, const box_memory brick[], char *packed)
{
    int64_t offset = 0;
    for (int c = 0; c < zones->job->channel_count; c++) {
        const box_memory to = packed_channel(zones, piece, c, packed, &offset);
        if (hblock_box_volume(to.box))
            box_copy(box_memory_part(brick[c], to.box), to);
    }
}

static void take_piece(const zoning *zones, worker *own, zone_piece piece, char *packed)
{
    const int64_t shift[3] = {piece.runs[0]->shift, piece.runs[1]->shift, piece.runs[2]->shift};
    int64_t offset = 0;
    for (int c = 0; c < zones->job->channel_count; c++) {
        box_memory from = packed ? packed_channel(zones, piece, c, packed, &offset) : own->read[c];
        from.box = box_shift(from.box, shift);
        window_take(zones->job, &own->view, c, from);
    }
}

hblock_status march_zone(const zoning *zones, worker *own, int64_t zone, char *const packed[],
                         hblock_error *error)
{
    int64_t index[3];
    hblock_box cubes;
    split_number(zone, zones->counts, index);
    for (int a = 0; a < 3; a++) {
        cubes.lo[a] = zones->axes[a].cuts[index[a]];
        cubes.hi[a] = zones->axes[a].cuts[index[a] + 1];
    }
    own->view.task = zone;
    for (int64_t place = 0; window_move(&own->view, cubes, place); place++) {
        zone_piece piece;
        for (int64_t i = 0; piece_of_zone(zones, zone, i, &piece); i++)
            take_piece(zones, own, piece, packed ? packed[i] : NULL);
        TRY(march(zones->job, own, error));
    }
    return HBLOCK_OK;
}

/*
 * Along each axis, a tile has a list of marks: its points, its cells' centres or its cells' faces.
 * Tiles are placed in the first of three ways that fits:
 *
 * 1. All have the same marks.
 * 2. All are evenly spaced, and their marks lie on one lattice. A missing tile then leaves a gap.
 * 3. The marks of all tiles are merged into one list, in which each tile's must follow each other.
 */
#include "catalog/tiles/tiles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "catalog/placement.h"

/* In cells. Some writers round their origins to six digits. */
#define SAME_PLACE 0.02
#define SAME_SPACING 1e-4
/* An interval that is this much wider than both of its neighbours is where a tile is missing. */
#define GAP_RATIO 2.5

static const geometry *own_geometry(const tile *part)
{
    const stored_field *field = part->at.stored;
    return field->overridden ? field->overridden : &field->geometry;
}

static const axis_geometry *axis_of(const tile *part, int a)
{
    return &own_geometry(part)->axes[a];
}

static int64_t mark_count(const tile *part, int a)
{
    const stored_field *field = part->at.stored;
    return field->size[a] + (field->centering == CENTERING_CELLS &&
                             !axis_of(part, a)->marks_samples && !field->lacks_axis[a]);
}

static double mark_at(const tile *part, int a, int64_t index)
{
    const axis_geometry *axis = axis_of(part, a);
    return axis_position(axis, index + (axis->positions ? 0 : own_geometry(part)->first_index[a]));
}

/* A list of one coordinate says nothing of the spacing. */
static bool has_spacing(const tile *part, int a)
{
    return axis_of(part, a)->count != 1;
}

/* In the direction in which the indices rise, or 1 if no tile shows it. */
static double usual_spacing(const tile tiles[], size_t count, int a)
{
    const tile *longest = NULL;
    for (const tile *part = tiles; part < tiles + count; part++)
        if (has_spacing(part, a) && (!longest || mark_count(part, a) > mark_count(longest, a)))
            longest = part;
    return longest ? axis_of(longest, a)->spacing : 1;
}

static bool all_have_same_marks(const tile tiles[], size_t count, int a)
{
    const int64_t marks = mark_count(tiles, a);
    const double tolerance = has_spacing(tiles, a) ? 1e-3 * fabs(axis_of(tiles, a)->spacing) : 0;
    for (const tile *part = tiles + 1; part < tiles + count; part++) {
        const bool is_even = !axis_of(tiles, a)->positions && !axis_of(part, a)->positions;
        if (mark_count(part, a) != marks)
            return false;
        for (int64_t i = 0; i < marks; i += is_even ? max64(marks - 1, 1) : 1)
            if (!(fabs(mark_at(part, a, i) - mark_at(tiles, a, i)) <= tolerance))
                return false;
    }
    return true;
}

typedef struct {
    double position; /* Times the sign of the spacing, so that it rises with the indices. */
    tile *part;
} tile_start;

static int by_position(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* A small tile gives the spacing only roughly, so each further tile improves it. */
static bool place_on_lattice(builder *b, tile tiles[], size_t count, int a, axis_geometry *whole)
{
    const double stated = usual_spacing(tiles, count, a), sign = stated < 0 ? -1 : 1;
    tile_start *starts = NEW(b, tile_start, count);
    bool any_has_spacing = false;
    for (size_t i = 0; i < count; i++) {
        const axis_geometry *axis = axis_of(&tiles[i], a);
        if (axis->positions ||
            (has_spacing(&tiles[i], a) && !(fabs(axis->spacing / stated - 1) < SAME_SPACING)))
            return false;
        any_has_spacing |= has_spacing(&tiles[i], a);
        starts[i] = (tile_start){sign * mark_at(&tiles[i], a, 0), &tiles[i]};
    }
    qsort(starts, count, sizeof *starts, by_position);
    double spacing = fabs(stated);
    for (size_t i = 0; i < count; i++) {
        const double distance = starts[i].position - starts->position,
                     cells = round(distance / spacing);
        if (!any_has_spacing ||
            !(fabs(distance / spacing - cells) < SAME_PLACE && cells < (double)MAX_SAMPLES))
            return false;
        starts[i].part->first[a] = (int64_t)cells;
        if (cells > 0 && fabs(distance / cells / spacing - 1) < SAME_SPACING &&
            fabs(distance / cells / fabs(stated) - 1) > 1e-12)
            spacing = distance / cells;
    }
    *whole = (axis_geometry){.origin = sign * starts->position,
                             .spacing = sign * spacing,
                             .is_stated = true,
                             .marks_samples = axis_of(tiles, a)->marks_samples};
    return true;
}

static double local_spacing(const tile *part, int a, int64_t index)
{
    const int64_t marks = mark_count(part, a), lower = min64(index, marks - 2);
    return marks > 1 ? fabs(mark_at(part, a, lower + 1) - mark_at(part, a, lower)) : 0;
}

typedef struct {
    double position, tolerance;
    tile *part;
    int64_t index;
} mark;

static bool is_gap(const double merged[], int64_t count, const mark *next)
{
    const double width = next->position - merged[count - 1];
    return next->index == 0 && count > 1 && next->tolerance > 0 &&
           width > GAP_RATIO * (merged[count - 1] - merged[count - 2]) &&
           width > GAP_RATIO * next->tolerance / SAME_PLACE;
}

static bool place_by_merging(builder *b, tile tiles[], size_t count, int a, axis_geometry *whole)
{
    const double sign = usual_spacing(tiles, count, a) < 0 ? -1 : 1;
    int64_t total = 0, merged_count = 0, reach = 0;
    for (size_t i = 0; i < count && total <= MAX_LIST_LENGTH; i++)
        total += mark_count(&tiles[i], a);
    if (total > MAX_LIST_LENGTH)
        return false;
    mark *marks = NEW(b, mark, (size_t)total), *next = marks;
    for (tile *part = tiles; part < tiles + count; part++)
        for (int64_t i = 0; i < mark_count(part, a); i++)
            *next++ =
                (mark){sign * mark_at(part, a, i), SAME_PLACE * local_spacing(part, a, i), part, i};
    qsort(marks, (size_t)total, sizeof *marks, by_position);
    double *merged = NEW(b, double, (size_t)total + count);
    for (next = marks; next < marks + total; next++) {
        if (merged_count == 0 || next->position - merged[merged_count - 1] > next->tolerance) {
            if (merged_count >= reach && merged_count > 0 && is_gap(merged, merged_count, next)) {
                merged[merged_count] = (merged[merged_count - 1] + next->position) / 2;
                merged_count++;
            }
            merged[merged_count++] = next->position;
        }
        if (next->index == 0)
            next->part->first[a] = merged_count - 1;
        if (next->part->first[a] + next->index != merged_count - 1)
            return false;
        reach = max64(reach, next->part->first[a] + mark_count(next->part, a));
    }
    for (int64_t i = 0; i < merged_count; i++)
        merged[i] *= sign;
    const axis_geometry *own = axis_of(tiles, a);
    return axis_of_list(
        (number_list){merged, merged_count, own->is_float32 ? HBLOCK_FLOAT32 : HBLOCK_FLOAT64},
        own->marks_samples, whole);
}

static bool are_of_one_kind(const tile tiles[], size_t count, int a)
{
    const axis_geometry *first = axis_of(tiles, a);
    for (const tile *part = tiles; part < tiles + count; part++)
        if (axis_of(part, a)->is_stated != first->is_stated ||
            mark_count(part, a) - part->at.stored->size[a] !=
                mark_count(tiles, a) - tiles->at.stored->size[a])
            return false;
    return true;
}

/* With a direction, a difference between origins would not lie along one axis. */
static bool are_turned_alike(const tile tiles[], size_t count)
{
    const geometry *first = own_geometry(tiles), upright = geometry_default();
    for (const tile *part = tiles; part < tiles + count; part++)
        for (int i = 0; i < 9; i++)
            if (own_geometry(part)->direction[i] != first->direction[i] ||
                (first->direction[i] != upright.direction[i] &&
                 axis_of(part, i % 3)->origin != first->axes[i % 3].origin))
                return false;
    return true;
}

bool place_by_geometry(builder *b, tile tiles[], size_t count, geometry *whole)
{
    *whole = *own_geometry(tiles);
    for (int a = 0; a < 3; a++) {
        if (!are_of_one_kind(tiles, count, a))
            return false;
        if (all_have_same_marks(tiles, count, a))
            continue;
        whole->first_index[a] = 0;
        if (!whole->axes[a].is_stated || !(place_on_lattice(b, tiles, count, a, &whole->axes[a]) ||
                                           place_by_merging(b, tiles, count, a, &whole->axes[a])))
            return false;
        whole->axes[a].is_latitude = axis_of(tiles, a)->is_latitude;
    }
    return are_turned_alike(tiles, count);
}

/* Where a whole row of tiles was left out, the marks go on evenly. */
static void bridge_gaps(double marks[], int64_t count, double spacing)
{
    for (int64_t known = -1, next = 0; next <= count; next++) {
        if (next < count && isnan(marks[next]))
            continue;
        const bool is_between = known >= 0 && next < count;
        const double step =
            is_between ? (marks[next] - marks[known]) / (double)(next - known) : spacing;
        for (int64_t i = known + 1; i < next && (known >= 0 || next < count); i++)
            marks[i] = known >= 0 ? marks[known] + step * (double)(i - known)
                                  : marks[next] - step * (double)(next - i);
        known = next;
    }
}

static axis_geometry axis_by_index(builder *b, const tile tiles[], size_t count, int a,
                                   int64_t size)
{
    const axis_geometry indices = {.spacing = 1};
    axis_geometry whole = *axis_of(tiles, a);
    if (!are_of_one_kind(tiles, count, a) || (whole.count > 0 && size >= MAX_LIST_LENGTH))
        return indices;
    if (whole.count == 0) { /* An origin is the tile's own, unless all tiles give the same. */
        for (const tile *part = tiles; part < tiles + count; part++)
            if (axis_of(part, a)->origin != axis_of(tiles, a)->origin)
                whole.origin = axis_of(tiles, a)->origin - (double)tiles->first[a] * whole.spacing;
        return whole;
    }
    const int64_t total = size + mark_count(tiles, a) - tiles->at.stored->size[a];
    double *marks = NEW(b, double, (size_t)total);
    for (int64_t i = 0; i < total; i++)
        marks[i] = NAN;
    for (const tile *part = tiles; part < tiles + count; part++)
        for (int64_t i = part->box.lo[a]; i < part->box.hi[a] + total - size; i++)
            marks[i] = mark_at(part, a, i - part->first[a]);
    bridge_gaps(marks, total, usual_spacing(tiles, count, a));
    if (axis_of_list(
            (number_list){marks, total, whole.is_float32 ? HBLOCK_FLOAT32 : HBLOCK_FLOAT64},
            whole.marks_samples, &whole))
        return whole;
    add_note(b, "Left out the tiles' coordinates on %c: together they neither rise nor fall",
             axis_letter(a));
    return indices;
}

geometry geometry_by_index(builder *b, const tile tiles[], size_t count, const int64_t size[3])
{
    geometry whole = *own_geometry(tiles);
    for (int a = 0; a < 3; a++)
        whole.axes[a] = axis_by_index(b, tiles, count, a, size[a]);
    whole.axes[1].is_latitude = whole.axes[1].is_stated && axis_of(tiles, 1)->is_latitude;
    return whole;
}

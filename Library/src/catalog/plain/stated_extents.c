/* An origin and a spacing, from any sufficient set of start, end, length, spacing and count. */
#include "catalog/plain/statements.h"

#include <math.h>

static bool is_near(double intervals, int64_t count)
{
    return fabs(intervals - (double)count) < 1e-2;
}

/* NaN unless both ends and the spacing are known. */
static double stated_intervals(const extents *found, int a)
{
    return found->known[ORIGIN][a] && found->known[UPPER][a] && found->known[SPACING][a]
               ? (found->value[UPPER][a] - found->value[ORIGIN][a]) / found->value[SPACING][a]
               : NAN;
}

/* Adds the statements to what the usual names say, if together they give a spacing that fits. */
static void complete(const stored_field *field, const stated_mesh *stated, int a, extents *found)
{
    const extents *more = &stated->found;
    if (more->known[HALO_BELOW][a] && found->known[SPACING][a] &&
        strstr(more->source[HALO_BELOW][a], found->source[SPACING][a]))
        found->known[SPACING][a] = false; /* Hx has both meanings. */
    extents all = *found;
    for (quantity what = ORIGIN; what <= UPPER_LEFT; what++)
        if (more->known[what][a])
            learn(&all, (meaning){what, a}, more->source[what][a], more->value[what][a]);
    const double spare = stated_intervals(&all, a) - (double)field->size[a];
    if ((all.known[SPACING][a] || all.known[LENGTH][a] ||
         (all.known[ORIGIN][a] && all.known[UPPER][a])) &&
        !(found->known[SPACING][a] && (spare < -1.5 || spare > 2 * (double)field->skipped[a] + 1)))
        *found = all;
}

static bool counts_cells(const stated_mesh *stated, int a, int64_t count)
{
    return stated->traits[COUNT][a] & OF_CELLS && stated->found.value[COUNT][a] == (double)count;
}

static bool fills_cells(const stored_field *field, const stated_mesh *stated, const extents *found)
{
    int axes = 0;
    for (int a = 0; a < 3; a++) {
        if (field->size[a] == 1)
            continue;
        const bool is_placed =
            found->known[SPACING][a] || found->known[UPPER][a] || found->known[LENGTH][a];
        if (!(is_placed && counts_cells(stated, a, field->size[a])) &&
            !(a == 2 ? found->known[UPPER_LEFT][0] : found->known[UPPER_LEFT][a]) &&
            !is_near(stated_intervals(found, a), field->size[a]))
            return false;
        axes++;
    }
    return axes > 0;
}

/* A length is that of cells or of a period, unless there is one sample more than a round number. */
static int64_t intervals_in_length(const stated_mesh *stated, int a, int64_t size, bool on_cells)
{
    const bool has_both_ends = stated->found.value[COUNT][a] == (double)(size - 1) ||
                               (size - 1) % 8 == 0 || (size - 1) % 10 == 0;
    return size - (!on_cells && size > 1 && has_both_ends);
}

static void place_axis(stored_field *field, const stated_mesh *stated, int a, bool on_cells,
                       extents *found)
{
    double(*value)[3] = found->value;
    bool(*known)[3] = found->known;
    const int64_t size = field->size[a], halo = field->skipped[a];
    const double with_halo = stated_intervals(found, a) - 2 * (double)halo;
    const bool is_centres = !on_cells && size > 1 && counts_cells(stated, a, size);
    const int64_t intervals = size - !(on_cells || is_centres);
    if (known[UPPER][a] && known[ORIGIN][a] && intervals > 0)
        learn(found, (meaning){SPACING, a}, found->source[UPPER][a],
              (value[UPPER][a] - value[ORIGIN][a]) / (double)intervals);
    if (known[LENGTH][a]) {
        learn(found, (meaning){SPACING, a}, found->source[LENGTH][a],
              value[LENGTH][a] /
                  (double)intervals_in_length(stated, a, size, on_cells || is_centres));
        if (known[UPPER][a])
            learn(found, (meaning){ORIGIN, a}, found->source[UPPER][a],
                  value[UPPER][a] - value[LENGTH][a]);
    }
    if (known[UPPER][a] && known[SPACING][a])
        learn(found, (meaning){ORIGIN, a}, found->source[UPPER][a],
              value[UPPER][a] - value[SPACING][a] * (double)intervals);
    double spacing = known[SPACING][a] ? value[SPACING][a] : 1;
    if (known[UPPER_LEFT][a] && !known[ORIGIN][a]) {
        learn(found, (meaning){ORIGIN, a}, found->source[UPPER_LEFT][a], value[UPPER_LEFT][a]);
        spacing = a == 1 ? -fabs(spacing) : spacing;
    }
    double skipped = is_centres && known[SPACING][a] ? 0.5 : 0;
    if (is_near(with_halo, size) || is_near(with_halo, size - 1)) /* The ends are the halo's. */
        skipped += (double)halo;
    field->geometry.axes[a] =
        (axis_geometry){.origin = value[ORIGIN][a] + (skipped ? skipped * spacing : 0),
                        .spacing = spacing,
                        .is_stated = known[ORIGIN][a] || known[SPACING][a]};
}

/* Each row is one edge of the cell that the samples fill. */
static bool take_matrix(stored_field *field, const statement *matrix, extents *found)
{
    double direction[9], lengths[3];
    for (size_t a = 0; a < 3; a++) {
        const double *edge = matrix->numbers + 3 * a;
        lengths[a] = hypot(hypot(edge[0], edge[1]), edge[2]);
        if (found->known[SPACING][a] || (lengths[a] == 0 && !field->lacks_axis[a]))
            return false;
        for (size_t row = 0; row < 3; row++)
            direction[3 * row + a] = field->lacks_axis[a] ? row == a : edge[row] / lengths[a];
    }
    memcpy(field->geometry.direction, direction, sizeof direction);
    for (int a = 0; a < 3; a++)
        if (!field->lacks_axis[a])
            learn(found, (meaning){SPACING, a}, matrix->source,
                  lengths[a] / (double)field->size[a]);
    return true;
}

void place_by_extents(builder *b, stored_field *field, const stated_mesh *stated, extents *found,
                      bool has_lists, const char *sources[3])
{
    for (int a = 0; a < 3; a++)
        if (!field->lacks_axis[a])
            complete(field, stated, a, found);
    const bool has_matrix =
        stated->matrix && !has_lists && take_matrix(field, stated->matrix, found);
    if (!field->centering && !b->settings->centering && !has_lists &&
        (has_matrix || fills_cells(field, stated, found))) {
        field->centering = CENTERING_CELLS;
        add_note(b, "Guessed centring: the values fill cells, as the stated extents suggest; see "
                    "Centering");
    }
    const centering_kind centering =
        field->centering ? field->centering : (centering_kind)b->settings->centering;
    for (int a = 0; a < 3; a++) {
        place_axis(field, stated, a, centering == CENTERING_CELLS, found);
        const char *origin = found->source[ORIGIN][a],
                   *spacing = found->known[SPACING][a] ? found->source[SPACING][a] : NULL;
        if (origin || spacing)
            sources[a] = origin == spacing
                             ? origin
                             : text_of(b, "%s and %s", origin ? origin : "an origin of 0",
                                       spacing ? spacing : "a spacing of 1");
    }
}

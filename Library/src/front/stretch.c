/* How much a display should stretch z, where x and y are degrees and z is not. */
#include "base/collective.h"
#include "front/reader.h"

#include <math.h>

/* Depths are left alone between these shares of the width. Others are given the usual one. */
#define LEAST_DEPTH 0.05
#define USUAL_DEPTH 0.25

static bool is_in_degrees(const selected_mesh *selected)
{
    const geometry *placed = selected->whole->geometry;
    return !selected->whole->loose && !placed->system.kind && selected->points.axes[2].count > 1 &&
           (selected->mesh->form.has_latitudes || (placed->curve && placed->curve->has_longitudes));
}

hblock_status find_stretch(hblock_reader *reader, const hblock_comm *comm,
                           const selected_mesh *selected, hblock_error *error)
{
    reader->stretch = 1;
    if (!selected->whole || !is_in_degrees(selected) || reader->run->settings.vertical_scale != 0)
        return HBLOCK_OK;
    double most[6]; /* Of each coordinate, and then of its negative. */
    const bool is_curved = selected->mesh->form.is_curved;
    for (int a = 0; a < 3; a++) {
        most[a] =
            is_curved ? -INFINITY : point_position(selected, a, selected->points.axes[a].count - 1);
        most[3 + a] = is_curved ? -INFINITY : -point_position(selected, a, 0);
    }
    const held_values *held = &reader->piece.held;
    for (int64_t slot = 0; is_curved && slot < held->block_count; slot++) {
        const double *at = held->places[slot].positions;
        for (int64_t i = hblock_box_volume(held_box(held, false, held->ghost_levels, slot)); i > 0;
             i--)
            for (int a = 0; a < 3; a++, at++) {
                most[a] = *at > most[a] ? *at : most[a];
                most[3 + a] = -*at > most[3 + a] ? -*at : most[3 + a];
            }
    }
    if (is_curved)
        TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, most, 6, error));
    const double depth = (most[2] + most[5]) / fmax(most[0] + most[3], most[1] + most[4]);
    if (isnormal(depth) && (depth < LEAST_DEPTH || depth > 1)) /* A round number seldom changes. */
        reader->stretch = exp2(round(log2(USUAL_DEPTH / depth)));
    return HBLOCK_OK;
}

/* How much a display should stretch z, where x and y are degrees and z is not. */
#include "base/collective.h"
#include "front/reader.h"

#include <math.h>

/* Depths are left alone between these shares of the width. Others are given the usual one. */
#define LEAST_DEPTH 0.05
#define USUAL_DEPTH 0.25

static bool may_stretch(const hblock_reader *reader, const selected_mesh *selected)
{
    const geometry *placed = selected->whole ? selected->whole->geometry : NULL;
    return placed && reader->run->settings.vertical_scale == 0 && !selected->whole->loose &&
           !placed->system.kind && selected->points.axes[2].count > 1 &&
           (selected->mesh->form.has_latitudes || (placed->curve && placed->curve->has_longitudes));
}

/* A round number seldom changes from one step to the next. */
static double stretch_for(const double size[3])
{
    const double depth = size[2] / fmax(size[0], size[1]);
    return isnormal(depth) && (depth < LEAST_DEPTH || depth > 1)
               ? exp2(round(log2(USUAL_DEPTH / depth)))
               : 1;
}

double straight_stretch(const hblock_reader *reader, const selected_mesh *selected)
{
    double size[3] = {0};
    for (int a = 0; may_stretch(reader, selected) && a < 3; a++)
        size[a] = point_position(selected, a, selected->points.axes[a].count - 1) -
                  point_position(selected, a, 0);
    return stretch_for(size);
}

hblock_status find_stretch(hblock_reader *reader, const hblock_comm *comm,
                           const selected_mesh *selected, hblock_error *error)
{
    if (!selected->mesh->form.is_curved || !may_stretch(reader, selected)) {
        reader->stretch = straight_stretch(reader, selected);
        return HBLOCK_OK;
    }
    /* Of each coordinate, and then of its negative. */
    double most[6] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY};
    const held_values *held = &reader->piece.held;
    for (int64_t slot = 0; slot < held->block_count; slot++) {
        const double *at = held->places[slot].positions;
        for (int64_t i = hblock_box_volume(held_box(held, false, held->ghost_levels, slot)); i > 0;
             i--)
            for (int a = 0; a < 3; a++, at++) {
                most[a] = *at > most[a] ? *at : most[a];
                most[3 + a] = -*at > most[3 + a] ? -*at : most[3 + a];
            }
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, most, 6, error));
    reader->stretch =
        stretch_for((double[]){most[0] + most[3], most[1] + most[4], most[2] + most[5]});
    return HBLOCK_OK;
}

/* Sampling a part of a field along the rows of a slice. */
#ifndef HBLOCK_JOBS_EXTRACT_SLICE_ROWS_H
#define HBLOCK_JOBS_EXTRACT_SLICE_ROWS_H

#include "jobs/extract/image.h"
#include "jobs/extract/ruler.h"
#include "jobs/extract/sheet.h"
#include "jobs/extract/sweep.h"

typedef struct {
    cutting_plane plane;
    selected_mesh finest;
    ruler axes[3], sides[2]; /* Of the mesh, and of the image. */
    double start[3];
    /* A sample that is this near a point, in cells, lies on it. The other is a safe distance. */
    double nearness[3], margin[3];
    bool on_cells;
    sheet onto;
} slicing;

typedef struct {
    int64_t below; /* The cell, or the point at or below it. */
    double beyond; /* In cells. */
} place;

/* False outside the mesh. `ratio` is the finest cells along one of the level's. */
static inline bool locate(const slicing *work, int a, int64_t ratio, double index, place *found)
{
    const int64_t cells = work->axes[a].cells;
    const double near = work->nearness[a];
    if (!(index >= -near && index <= (double)cells + near))
        return false;
    int64_t below = (int64_t)(index + near);
    double beyond = index - (double)below > near && below < cells ? index - (double)below : 0;
    below -= work->on_cells && below == cells && cells > 0;
    if (ratio > 1) {
        beyond = ((double)(below % ratio) + beyond) / (double)ratio;
        below /= ratio;
    }
    *found = (place){below, work->on_cells ? 0 : beyond};
    return true;
}

static inline double side_distance(const slicing *work, int side, int64_t sample)
{
    const ruler *along = &work->sides[side];
    return distance_at(along, (double)sample + (work->on_cells && along->cells ? 0.5 : 0));
}

/* Fills the run with the part's shares. `start` is the distance of the row's first point. */
void sample_row(const slicing *work, const field_part *part, const double start[3],
                const share_run *run);

#endif

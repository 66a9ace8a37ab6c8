/* Where the images of slices and projections lie. Positions are the mesh's own coordinates, before
 * its direction matrix turns them. */
#ifndef HBLOCK_JOBS_EXTRACT_IMAGE_H
#define HBLOCK_JOBS_EXTRACT_IMAGE_H

#include "jobs/extract/extract.h"

/* The cells along a side of an image, unless the mesh's own or the user's choice are kept. */
#define MOST_SIDE 2048

/* A flat lattice of points. Its first two vectors are its axes, and the third is its normal. */
typedef struct {
    double start[3], vectors[3][3], spacing[2];
    int64_t size[2];
    int axes[3];   /* The output's axis for each vector. */
    int own_level; /* The level whose points it has, or -1. */
} lattice;

/* `stock` names the filters that can do what we cannot. */
hblock_status require_straight(const selected_mesh *selected, const char *stock,
                               hblock_error *error);
/* A mesh without levels has only level 0. */
selected_mesh mesh_on_level(const selected_mesh *selected, int level);

static inline int finest_level(const selected_mesh *selected)
{
    return selected->whole->levels ? selected->whole->levels->level_count - 1 : 0;
}

/* From its first point to its last. */
double length_of(const selected_mesh *selected, int axis);

/* The points across an axis of the finest level that has at most so many cells a side, or else of
 * level 0. */
lattice own_lattice(const selected_mesh *selected, int axis, double position, int64_t most_cells);
hblock_status shape_of_lattice(const selected_mesh *selected, const lattice *image,
                               hblock_output_block *shape, hblock_error *error);
/* Collective. Gives the result its shape with any coordinates. `note` may be NULL. */
hblock_status begin_image(const extract_source *from, const lattice *image, const char *note,
                          extract *made, hblock_error *error);

/* ---- plane.c --------------------------------------------------------------------------------- */

/* The points whose distances from the mesh's first point, times the normal, add up to `offset`. */
typedef struct {
    double normal[3], offset;
    int axis; /* The one along which the normal lies, or -1. */
    bool misses, is_capped;
    lattice image;
} cutting_plane;

hblock_status place_plane(const selected_mesh *selected, const slice_request *request,
                          cutting_plane *plane, hblock_error *error);
/* How far a position that the user types may be from the point that is meant. */
double rounding_on(const selected_mesh *selected, int axis);

#endif

/* The positions of curved meshes. */
#ifndef HBLOCK_READ_CURVED_CURVED_H
#define HBLOCK_READ_CURVED_CURVED_H

#include "catalog/geometry.h"
#include "catalog/model.h"
#include "read/reading.h"
#include "view/sampling.h"

/* The formulas by which models give the height of a point. */

/* `terms` has a value for each, which is 0 for those that the curve lacks. */
double height_of(const curve *bent, const double terms[TERM_COUNT]);

/* From cylindrical, spherical and geographic coordinates to x, y and z. */

/* Both take a coordinate for each axis of the mesh. */
void to_cartesian(const coordinate_system *system, double vertical_scale, double point[3]);
void turn_vector(const coordinate_system *system, const double point[3], double vector[3]);

/* Reading the arrays that give a curved mesh its positions, at the mesh's points. */

/* What holds for all blocks of a mesh, so that their positions do not depend on the cuts. */
typedef struct {
    reading *shared;
    const selected_mesh *selected;
    double middle;    /* Longitudes are kept within half a circle of this, unless it is NaN. */
    double lap[3][3]; /* How far one period along each axis moves x, y and z. */
} curve_reading;

hblock_status begin_curve(reading *shared, const selected_mesh *selected, curve_reading *made,
                          hblock_error *error);

/* Its strides are 0 on the axes along which it is constant. */
typedef struct {
    double *values;
    int64_t stride[3];
} term_values;

/* The caller frees the values, even after a failure. They stay NULL if there is no such term. */
hblock_status read_term(const curve_reading *from, int term, hblock_box points, term_values *read,
                        hblock_error *error);

/* The points of one block of a curved mesh. */

/* Where a block lies. The pointers are buffers, or NULL, and include the ghosts. */
typedef struct {
    int level;
    hblock_mesh mesh;       /* The selection at the block's level, whose samples its boxes count. */
    double *coordinates[3]; /* On an uneven mesh, the positions along each axis. */
    double *positions;      /* On a curved mesh, x, y and z of each point. */
    /* A byte for each, which is 1 if it has no position, or if a cell spans the seam of a map. */
    uint8_t *hidden_points, *hidden_cells;
} block_place;

void for_each_buffer(const block_place *place, void (*action)(void *buffer));

typedef struct {
    const selected_mesh *selected;
    hblock_box points, cells;
    block_place *place;
    int threads;
} curved_block;

/* Gives the place its coordinates along each axis, which the next call needs. */
hblock_status list_coordinates(const curved_block *block, hblock_error *error);
/* Gives the place its positions, still in the mesh's own coordinates, and its hidden samples. */
hblock_status find_coordinates(const curve_reading *from, const curved_block *block,
                               hblock_error *error);
/* These two need those coordinates. `values` has three components of a floating-point type. */
void find_centre(const curved_block *block, int64_t cell, double centre[3]);
hblock_status turn_vectors(const curve_reading *from, const curved_block *block, bool on_cells,
                           const field_step *vector, void *values, hblock_error *error);
void make_cartesian(const curved_block *block, double vertical_scale);

/* Gives a new buffer with the positions of a box of points, which are NaN where there are none.
 * Release it even after a failure. */
hblock_status read_positions(const curve_reading *from, hblock_box points, bool is_cartesian,
                             double **positions, hblock_error *error);
/* It changes if the positions of the selected points may. */
uint64_t subject_of_positions(const selected_mesh *selected);

#endif

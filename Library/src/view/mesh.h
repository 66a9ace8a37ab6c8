/* The geometry of a selection. */
#ifndef HBLOCK_VIEW_MESH_H
#define HBLOCK_VIEW_MESH_H

#include "view/sampling.h"

hblock_mesh mesh_of(const selected_mesh *selected);
/* The stored index of a selected point, which on a periodic axis may lie beyond the stored ones. */
int64_t point_index(const selected_mesh *selected, int axis, int64_t point);
/* A selected point's own coordinate along one axis. */
double point_position(const selected_mesh *selected, int axis, int64_t point);

#endif

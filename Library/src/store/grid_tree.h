/*
 * The tree of a file whose header states one grid, as legacy VTK and the raw volumes do. The root
 * has these groups of datasets, and these attributes. Any of them may be absent, but for the first.
 */
#ifndef HBLOCK_STORE_GRID_TREE_H
#define HBLOCK_STORE_GRID_TREE_H

#define GRID_POINTS "_HaloBlockPoints" /* On x, y and z. */
#define GRID_ORIGIN "_HaloBlockOrigin"
#define GRID_SPACING "_HaloBlockSpacing"
#define GRID_DIRECTION "_HaloBlockDirection" /* As in hblock_mesh. */
#define GRID_TIME "_HaloBlockTime"
#define GRID_TIME_STEP "_HaloBlockTimeStep" /* Between the entries of a t axis. */
#define GRID_NOTE "_HaloBlockNote"
#define GRID_WARNING "_HaloBlockWarning"

#define GRID_POINT_DATA "POINT_DATA"
#define GRID_CELL_DATA "CELL_DATA"
#define GRID_FIELD_DATA "FIELD"
/* It has the lists X, Y and Z, or else POINTS, of shape (z, y, x, 3). */
#define GRID_GEOMETRY "GEOMETRY"

/* Of a dataset. */
#define GRID_AXES "_HaloBlockAxes"       /* A letter for each. */
#define GRID_ROLE "_HaloBlockRole"       /* VTK's keyword for it, in lower case. */
#define GRID_SCALING "_HaloBlockScaling" /* A scale and an offset. */

#endif

/* Where a field's samples lie. */
#ifndef HBLOCK_CATALOG_GEOMETRY_H
#define HBLOCK_CATALOG_GEOMETRY_H

#include "haloblock.h"

typedef struct {
    double origin, spacing;  /* The spacing is negative if the positions fall. */
    const double *positions; /* NULL if they are even. */
    int64_t count;           /* Of the positions. */
    bool is_stated;
    bool marks_samples; /* The positions are the samples' own, so for cells they are centres, not
                           corners. */
    bool is_float32;    /* So the positions were stored. */
    /* On a refined axis that is stretched: the faces of the finest level, `fineness` to a cell. */
    const double *fine;
    int64_t fineness;
    bool is_latitude;       /* In degrees. */
    bool points_down;       /* It is a depth or a pressure. */
    const double *listed;   /* The file's own `count` positions, even if they are even; or NULL. */
    bool is_dimensions_own; /* They are the values of the axis's dimension. */
} axis_geometry;

/* What the three coordinates of a point mean. It starts zeroed. */
typedef struct {
    hblock_system kind; /* Auto is Cartesian. */
    /* Coordinate c lies along axis (c + shift[c]) % 3, as z does along y in (r, z, phi). */
    int shift[3];
    bool has_degrees; /* Its angles are not in radians. */
    bool is_named; /* Names gave the order of the axes, so vectors have that of the coordinates. */
} coordinate_system;

typedef struct {
    axis_geometry axes[3];
    int64_t first_index[3];
    double direction[9];
    bool is_rectilinear; /* The file calls it so, even if it is even. */
    coordinate_system system;
    const struct curve *curve; /* NULL unless arrays give positions. */
    bool is_mirrored; /* Its samples on z are shown in reverse, or its cells would be inside out. */
    bool has_corners[3]; /* The curve was made for cells, and these points are their corners. */
} geometry;

geometry geometry_default(void);
bool geometry_is_stated(const geometry *placed);
bool geometry_is_uneven(const geometry *placed);
uint64_t geometry_fingerprint(const geometry *placed);
/* Beyond a list of positions, its last interval repeats. */
double axis_position(const axis_geometry *axis, int64_t index);
/* What is wrong with the axis, or NULL. Mends the spacing of an axis of one sample. */
const char *axis_check(axis_geometry *axis, int64_t samples);
/* The same on an axis whose cells are each cut into `scale`. */
double axis_position_at(const axis_geometry *axis, int64_t index, int64_t scale);

static inline int axis_of_coordinate(const coordinate_system *system, int coordinate)
{
    return (coordinate + system->shift[coordinate]) % 3;
}

/* The axis that can go round a full circle, or -1. */
int azimuth_axis(const coordinate_system *system);
double full_circle(const coordinate_system *system);
/* `axes` gives the axis of each of its coordinates. */
coordinate_system system_of(hblock_system kind, const int axes[3]);
/* Whether an angle reaches further than one in radians could. `cells` lie along each axis. */
bool has_angles_in_degrees(const geometry *placed, const coordinate_system *system,
                           const int64_t cells[3]);

#endif

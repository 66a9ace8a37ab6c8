/* From cylindrical, spherical and geographic coordinates to x, y and z. */
#ifndef HBLOCK_READ_CURVED_SYSTEMS_H
#define HBLOCK_READ_CURVED_SYSTEMS_H

#include "catalog/geometry.h"

/* Both take a coordinate for each axis of the mesh. */
void to_cartesian(const coordinate_system *system, double vertical_scale, double point[3]);
void turn_vector(const coordinate_system *system, const double point[3], double vector[3]);

#endif

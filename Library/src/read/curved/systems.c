#include "read/curved/curved.h"

#include <math.h>
#include <string.h>

#define EARTH_RADIUS 6371e3

/* The directions in which the three coordinates grow, and the one that points outwards. */
typedef struct {
    double along[3][3];
    int outward;
} local_basis;

static local_basis basis_at(const coordinate_system *system, const double point[3])
{
    const double radians = 2 * M_PI / full_circle(system),
                 phi = point[azimuth_axis(system)] * radians;
    const double c = cos(phi), s = sin(phi);
    if (system->kind == HBLOCK_SYSTEM_CYLINDRICAL)
        return (local_basis){{{c, s, 0}, {-s, c, 0}, {0, 0, 1}}, 0};
    const double second = point[axis_of_coordinate(system, 1)] * radians;
    if (system->kind == HBLOCK_SYSTEM_SPHERICAL) {
        const double across = sin(second), up = cos(second);
        return (local_basis){{{across * c, across * s, up}, {up * c, up * s, -across}, {-s, c, 0}},
                             0};
    }
    /* The corners of the cells round a pole may lie beyond it. */
    const double latitude = fmax(-M_PI / 2, fmin(second, M_PI / 2)), across = cos(latitude),
                 up = sin(latitude);
    return (local_basis){{{-s, c, 0}, {-up * c, -up * s, across}, {across * c, across * s, up}}, 2};
}

void to_cartesian(const coordinate_system *system, double vertical_scale, double point[3])
{
    if (system->kind) {
        const local_basis basis = basis_at(system, point);
        const double radius = system->kind == HBLOCK_SYSTEM_GLOBE
                                  ? EARTH_RADIUS + vertical_scale * point[2]
                                  : point[axis_of_coordinate(system, 0)];
        const double height =
            system->kind == HBLOCK_SYSTEM_CYLINDRICAL ? point[axis_of_coordinate(system, 2)] : 0;
        for (int a = 0; a < 3; a++)
            point[a] = radius * basis.along[basis.outward][a];
        point[2] += height;
    }
    if (system->kind != HBLOCK_SYSTEM_GLOBE)
        point[2] *= vertical_scale;
}

void turn_vector(const coordinate_system *system, const double point[3], double vector[3])
{
    const local_basis basis = basis_at(system, point);
    double turned[3] = {0};
    for (int c = 0; c < 3; c++)
        for (int a = 0; a < 3; a++)
            turned[a] +=
                vector[system->is_named ? c : axis_of_coordinate(system, c)] * basis.along[c][a];
    memcpy(vector, turned, sizeof turned);
}

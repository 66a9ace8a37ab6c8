/* Laying an image over the cut of a plane with a mesh's box. */
#include "base/numbers.h"
#include "jobs/extract/image.h"

#include <float.h>
#include <math.h>

/* Files and users give directions and positions no better than as float32. */
#define ROUNDING FLT_EPSILON

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void unit_cross(const double a[3], const double b[3], double made[3])
{
    for (int i = 0; i < 3; i++)
        made[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    const double length = sqrt(dot(made, made));
    for (int i = 0; i < 3; i++)
        made[i] /= length;
}

/* Infinite on a flat axis. */
static double narrowest_cell(const selected_mesh *selected, int axis)
{
    const int64_t cells = selected->points.axes[axis].count - 1;
    double width = cells ? length_of(selected, axis) / (double)cells : INFINITY;
    for (int64_t i = 0; selected->whole->geometry->axes[axis].positions && i < cells; i++)
        width =
            fmin(width, point_position(selected, axis, i + 1) - point_position(selected, axis, i));
    return width / (double)mesh_on_level(selected, finest_level(selected)).scale[axis];
}

double rounding_on(const selected_mesh *selected, int axis)
{
    const double length = length_of(selected, axis),
                 reach = length > 0 ? length
                                    : length_of(selected, (axis + 1) % 3) +
                                          length_of(selected, (axis + 2) % 3);
    return fmin(ROUNDING * (fabs(point_position(selected, axis, 0)) + reach),
                1e-3 * narrowest_cell(selected, axis));
}

static hblock_status turn_into_mesh(const selected_mesh *selected, const slice_request *request,
                                    cutting_plane *plane, hblock_error *error)
{
    const geometry *placed = selected->whole->geometry;
    const double *given = request->normal,
                 largest = fmax(fabs(given[0]), fmax(fabs(given[1]), fabs(given[2])));
    double *normal = plane->normal;
    for (int row = 0; row < 3; row++) {
        plane->offset += given[row] / largest * (request->origin[row] - placed->axes[row].origin);
        for (int a = 0; a < 3; a++)
            normal[a] += given[row] / largest * placed->direction[3 * row + a];
    }
    const double length = sqrt(dot(normal, normal));
    if (!(length > 0) || !isfinite(length + plane->offset))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "a slice's Origin and Normal must be finite, and its Normal must not be zero");
    plane->offset /= length;
    int tilts = 0;
    for (int a = 0; a < 3; a++) {
        normal[a] /= length;
        plane->offset -= normal[a] * (point_position(selected, a, 0) - placed->axes[a].origin);
        if (fabs(normal[a]) > ROUNDING) {
            plane->axis = tilts++ ? -1 : a;
            continue;
        }
        plane->offset -= normal[a] * length_of(selected, a) / 2;
        normal[a] = 0;
    }
    if (plane->axis >= 0) {
        plane->offset /= normal[plane->axis];
        normal[plane->axis] = 1;
    }
    return HBLOCK_OK;
}

/* The corners of the cut lie on the edges of the box. */
static void measure_cut(const cutting_plane *plane, const double lengths[3], double slack,
                        double least[2], double most[2])
{
    for (int a = 0; a < 3; a++)
        for (int edge = 0; plane->normal[a] != 0 && edge < 4; edge++) {
            double corner[3] = {0};
            corner[(a + 1) % 3] = edge & 1 ? lengths[(a + 1) % 3] : 0;
            corner[(a + 2) % 3] = edge & 2 ? lengths[(a + 2) % 3] : 0;
            const double rest = plane->offset - dot(corner, plane->normal);
            corner[a] = fmin(fmax(rest / plane->normal[a], 0), lengths[a]);
            for (int i = 0; fabs(rest - corner[a] * plane->normal[a]) <= slack && i < 2; i++) {
                least[i] = fmin(least[i], dot(corner, plane->image.vectors[i]));
                most[i] = fmax(most[i], dot(corner, plane->image.vectors[i]));
            }
        }
}

/* One axis of the image is square to the axis of the mesh on which the plane rises least. The image
 * then lies level in a thin mesh, and its two spacings can differ as the mesh's do. */
static void lay_tilted(const selected_mesh *selected, int64_t most_cells, cutting_plane *plane)
{
    lattice *image = &plane->image;
    *image = (lattice){.axes = {0, 1, 2}, .own_level = -1};
    double lengths[3], widths[3], up[3] = {0}, rises[3];
    int upright = 2;
    for (int a = 2; a >= 0; a--) {
        lengths[a] = length_of(selected, a);
        widths[a] = narrowest_cell(selected, a);
        rises[a] = fabs(plane->normal[a]) * lengths[a];
        upright = rises[a] < rises[upright] ? a : upright;
        image->vectors[2][a] = plane->normal[a];
    }
    up[upright] = 1;
    unit_cross(up, plane->normal, image->vectors[0]);
    unit_cross(plane->normal, image->vectors[0], image->vectors[1]);
    double least[2] = {INFINITY, INFINITY}, most[2] = {-INFINITY, -INFINITY};
    measure_cut(plane, lengths, 1e-13 * (rises[0] + rises[1] + rises[2]), least, most);
    plane->misses = least[0] > most[0];
    for (int i = 0; i < 2; i++) {
        if (plane->misses)
            least[i] = most[i] = dot(lengths, image->vectors[i]) / 2;
        const double *along = image->vectors[i], length = most[i] - least[i];
        const double crossed[3] = {along[0] / widths[0], along[1] / widths[1],
                                   along[2] / widths[2]},
                     wanted = ceil(length * sqrt(dot(crossed, crossed)) - 1e-6),
                     cells = fmin(fmax(wanted, 0), (double)most_cells);
        plane->is_capped |= wanted > cells;
        image->size[i] = (int64_t)cells + 1;
        image->spacing[i] = cells > 0 ? length / cells : 1;
    }
    for (int a = 0; a < 3; a++)
        image->start[a] = point_position(selected, a, 0) + plane->offset * plane->normal[a] +
                          least[0] * image->vectors[0][a] + least[1] * image->vectors[1][a];
}

static void lay_across(const selected_mesh *selected, int64_t most_cells, bool is_chosen,
                       cutting_plane *plane)
{
    const int axis = plane->axis;
    lattice *image = &plane->image;
    const double inside = fmin(fmax(plane->offset, 0), length_of(selected, axis));
    plane->misses = fabs(plane->offset - inside) > rounding_on(selected, axis);
    plane->offset = plane->misses ? plane->offset : inside;
    *image = own_lattice(selected, axis, point_position(selected, axis, 0) + plane->offset,
                         is_chosen ? most_cells : MOST_SIDE);
    if (is_chosen && max64(image->size[0], image->size[1]) - 1 > most_cells)
        image->own_level = -1;
    for (int i = 0; image->own_level < 0 && i < 2; i++) {
        image->size[i] = min64(image->size[i], most_cells + 1);
        if (image->size[i] > 1)
            image->spacing[i] = length_of(selected, image->axes[i]) / (double)(image->size[i] - 1);
    }
    plane->is_capped = image->own_level != finest_level(selected);
}

hblock_status place_plane(const selected_mesh *selected, const slice_request *request,
                          cutting_plane *plane, hblock_error *error)
{
    *plane = (cutting_plane){0};
    TRY(require_straight(selected, "Slice", error));
    TRY(turn_into_mesh(selected, request, plane, error));
    const bool is_chosen = request->resolution > 0;
    const int64_t most_cells =
        max64((is_chosen ? request->resolution : MOST_SIDE) - selected->mesh->has_points, 1);
    if (plane->axis < 0)
        lay_tilted(selected, most_cells, plane);
    else
        lay_across(selected, most_cells, is_chosen, plane);
    return HBLOCK_OK;
}

hblock_status slice_shape(const selected_mesh *selected, const slice_request *request,
                          hblock_output_block *shape, hblock_error *error)
{
    cutting_plane plane;
    TRY(place_plane(selected, request, &plane, error));
    return shape_of_lattice(selected, &plane.image, shape, error);
}

#include "jobs/extract/image.h"

#include "base/numbers.h"

#include <limits.h>
#include <math.h>

/* ParaView draws a flat image's cells half a spacing off their plane. */
#define THINNESS 1e-4

hblock_status require_straight(const selected_mesh *selected, const char *stock,
                               hblock_error *error)
{
    const run_mesh *mesh = selected->mesh;
    if (!mesh->form.is_curved && !selected->whole->loose)
        return HBLOCK_OK;
    return FAIL(error, HBLOCK_ERROR_ARGUMENT, "mesh %s %s; load it, and use ParaView's filter %s",
                mesh->name, selected->whole->loose ? "has blocks that do not join" : "is curved",
                stock);
}

selected_mesh mesh_on_level(const selected_mesh *selected, int level)
{
    return selected->whole->levels ? select_level(selected, level) : *selected;
}

double length_of(const selected_mesh *selected, int axis)
{
    return point_position(selected, axis, selected->points.axes[axis].count - 1) -
           point_position(selected, axis, 0);
}

lattice own_lattice(const selected_mesh *selected, int axis, double position, int64_t most_cells)
{
    lattice image = {.axes = {axis == 0, axis == 2 ? 1 : 2, axis}};
    for (image.own_level = finest_level(selected);; image.own_level--) {
        const selected_mesh level = mesh_on_level(selected, image.own_level);
        const hblock_mesh mesh = mesh_of(&level);
        for (int i = 0; i < 2; i++) {
            image.size[i] = mesh.points[image.axes[i]];
            image.spacing[i] = mesh.spacing[image.axes[i]];
        }
        if (image.own_level == 0 || max64(image.size[0], image.size[1]) - 1 <= most_cells)
            break;
    }
    for (int a = 0; a < 3; a++) {
        image.start[a] = a == axis ? position : point_position(selected, a, 0);
        image.vectors[a][image.axes[a]] = 1;
    }
    return image;
}

hblock_status shape_of_lattice(const selected_mesh *selected, const lattice *image,
                               hblock_output_block *shape, hblock_error *error)
{
    if ((double)image->size[0] * (double)image->size[1] > INT_MAX)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "an image of %lld by %lld points is too large; choose a Region, or for a slice "
                    "a lower Resolution",
                    (long long)image->size[0], (long long)image->size[1]);
    const geometry *placed = selected->whole->geometry;
    const double thickness = THINNESS * fmin(image->spacing[0], image->spacing[1]);
    *shape = (hblock_output_block){.kind = image->own_level >= 0 && selected->mesh->is_uneven
                                               ? HBLOCK_OUTPUT_RECTILINEAR
                                               : HBLOCK_OUTPUT_IMAGE};
    for (int i = 0; i < 3; i++) {
        const int a = image->axes[i];
        shape->points[a] = i < 2 ? image->size[i] : 1;
        shape->extent[2 * a + 1] = (int)shape->points[a] - 1;
        shape->spacing[a] = i < 2 && image->size[i] > 1 ? image->spacing[i] : thickness;
        shape->origin[i] = placed->axes[i].origin;
        for (int k = 0; k < 3; k++) {
            shape->origin[i] +=
                placed->direction[3 * i + k] * (image->start[k] - placed->axes[k].origin);
            for (int row = 0; row < 3; row++)
                shape->direction[3 * row + a] +=
                    placed->direction[3 * row + k] * image->vectors[i][k];
        }
    }
    return HBLOCK_OK;
}

static hblock_status shape_image(const selected_mesh *selected, const lattice *image,
                                 const char *note, extract *made, hblock_error *error)
{
    hblock_output_block *shape = &made->shape;
    const int array_count = shape->array_count;
    TRY(shape_of_lattice(selected, image, shape, error));
    shape->array_count = array_count;
    for (int a = 0; shape->kind == HBLOCK_OUTPUT_RECTILINEAR && a < 3; a++) {
        const selected_mesh level = mesh_on_level(selected, image->own_level);
        double *positions = hblock_buffer_create((size_t)shape->points[a] * sizeof *positions);
        if (!(shape->coordinates[a] = positions))
            return FAIL_MEMORY(error);
        for (int64_t i = 0; i < shape->points[a]; i++)
            positions[i] = a == image->axes[2] ? image->start[a] : point_position(&level, a, i);
    }
    return !note || texts_add(&made->memory, &made->notes, note) ? HBLOCK_OK : FAIL_MEMORY(error);
}

hblock_status begin_image(const extract_source *from, const lattice *image, const char *note,
                          extract *made, hblock_error *error)
{
    return agree(from->shared->comm, shape_image(from->selected, image, note, made, error), error);
}

/* Turning a block's vectors from the lines of its grid, and from its coordinates, to x, y and z. */
#include "read/curved/curved.h"

#include "base/types.h"

#include <math.h>
#include <stdlib.h>

#define DEGREE (M_PI / 180)

/* Either the stated angle, or x and y of each sample and of its neighbours on the first axis. These
 * are read from the file, so that neither the cuts nor a stride can change a direction. */
enum { HERE = 0, BEFORE = 2, AFTER = 4, PLANE_COUNT = 6 };

static hblock_status read_plane(const curve_reading *from, const field_step *vector, bool on_cells,
                                hblock_box box, int plane, term_values *read, hblock_error *error)
{
    selected_mesh selected = *from->selected;
    mesh_step whole = *selected.whole;
    geometry placed = *whole.geometry;
    curve bent = *placed.curve;
    curve_reading moved = *from;
    placed.curve = &bent;
    whole.geometry = &placed;
    selected.whole = &whole;
    selected.points = on_cells ? selected.cells : selected.points;
    moved.selected = &selected;
    stored_field *const *angle = vector->stored->turning.angle;
    if (angle[0]) {
        memset(placed.has_corners, 0, sizeof placed.has_corners);
        whole.time_index = vector->time_index;
        bent.terms[TERM_S] = (curve_term){.values = plane < 2 ? angle[plane] : NULL};
        return read_term(&moved, TERM_S, box, read, error);
    }
    double *offset = bent.terms[plane % 2].offset;
    for (int a = 0; on_cells && a < 3; a++)
        offset[a] += 0.5;
    offset[0] += plane >= AFTER ? 1 : plane >= BEFORE ? -1 : 0;
    return read_term(&moved, plane % 2, box, read, error);
}

/* Adds the way from here to a neighbour. On a map it is east and north, even across a pole. */
static void add_chord(const double here[2], const double there[2], bool is_map, double sign,
                      double way[2])
{
    double x = there[0] - here[0], y = there[1] - here[1];
    if (is_map) {
        const double across = cos(there[1] * DEGREE);
        y = sin(y * DEGREE) + across * sin(here[1] * DEGREE) * (1 - cos(x * DEGREE));
        x = across * sin(x * DEGREE);
    }
    if (isfinite(x + y)) {
        way[0] += sign * x;
        way[1] += sign * y;
    }
}

static double angle_of(const vector_turning *turning, const double own[PLANE_COUNT], bool is_map)
{
    if (turning->angle[0])
        return turning->angle[1] ? atan2(own[0], own[1])
                                 : own[0] * (turning->has_degrees ? DEGREE : 1);
    double way[2] = {0};
    add_chord(own + HERE, own + AFTER, is_map, 1, way);
    add_chord(own + HERE, own + BEFORE, is_map, -1, way);
    return atan2(way[1], way[0]);
}

/* The angle is worked out once for a column, unless the positions change along it. */
static void turn_by_grid(const curved_block *block, hblock_box box, const stored_field *field,
                         const term_values planes[PLANE_COUNT], char *values)
{
    const ptrdiff_t size = (ptrdiff_t)hblock_type_size(field->type);
    const int64_t width = box.hi[0] - box.lo[0], area = width * (box.hi[1] - box.lo[1]);
    const bool is_map = block->selected->whole->geometry->curve->has_longitudes;
#pragma omp parallel for num_threads(block->threads)
    for (int64_t column = 0; column < area; column++) {
        double cosine = 1, sine = 0;
        for (int64_t z = 0; z < box.hi[2] - box.lo[2]; z++) {
            if (z == 0 || planes[0].stride[2] || planes[1].stride[2]) {
                double own[PLANE_COUNT] = {0};
                for (int p = 0; p < PLANE_COUNT && planes[p].values; p++)
                    own[p] =
                        planes[p]
                            .values[column % width * planes[p].stride[0] +
                                    column / width * planes[p].stride[1] + z * planes[p].stride[2]];
                const double angle = angle_of(&field->turning, own, is_map);
                cosine = cos(angle);
                sine = sin(angle);
            }
            char *sample = values + 3 * (z * area + column) * size;
            double v[2];
            load_doubles(field->type, sample, size, 2, v);
            store_doubles(field->type,
                          (double[]){v[0] * cosine - v[1] * sine, v[0] * sine + v[1] * cosine}, 2,
                          sample, size);
        }
    }
}

static void turn_by_system(const curved_block *block, bool on_cells, const stored_field *field,
                           char *values)
{
    const coordinate_system *system = &block->selected->whole->geometry->system;
    const ptrdiff_t size = (ptrdiff_t)hblock_type_size(field->type);
    const int64_t samples = hblock_box_volume(on_cells ? block->cells : block->points);
    const bool turns = field->turning.by_system && system->kind;
#pragma omp parallel for num_threads(block->threads)
    for (int64_t i = 0; i < samples; i++) {
        double centre[3], vector[3];
        load_doubles(field->type, values + 3 * i * size, size, 3, vector);
        vector[2] *= field->turning.negates_third ? -1 : 1;
        if (turns && on_cells)
            find_centre(block, i, centre);
        if (turns)
            turn_vector(system, on_cells ? centre : block->place->positions + 3 * i, vector);
        store_doubles(field->type, vector, 3, values + 3 * i * size, size);
    }
}

hblock_status turn_vectors(const curve_reading *from, const curved_block *block, bool on_cells,
                           const field_step *vector, void *values, hblock_error *error)
{
    const vector_turning *turning = &vector->stored->turning;
    const curve *bent = block->selected->whole->geometry->curve;
    const hblock_box box = on_cells ? block->cells : block->points;
    hblock_status status = HBLOCK_OK;
    if (turning->by_grid && bent) {
        term_values planes[PLANE_COUNT] = {0};
        for (int p = 0; status == HBLOCK_OK && p < PLANE_COUNT; p++)
            status = read_plane(from, vector, on_cells, box, p, &planes[p], error);
        if (status == HBLOCK_OK)
            turn_by_grid(block, box, vector->stored, planes, values);
        for (int p = 0; p < PLANE_COUNT; p++)
            free(planes[p].values);
    }
    if (turning->by_system || turning->negates_third)
        turn_by_system(block, on_cells, vector->stored, values);
    return status;
}

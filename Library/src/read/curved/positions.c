#include "read/curved/curved.h"

#include <math.h>
#include <stdlib.h>

void for_each_buffer(const block_place *place, void (*action)(void *buffer))
{
    void *buffers[] = {place->coordinates[0], place->coordinates[1], place->coordinates[2],
                       place->positions,      place->hidden_points,  place->hidden_cells};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        action(buffers[i]);
}

static double *point_at(const curved_block *block, int64_t x, int64_t y, int64_t z)
{
    return block->place->positions +
           3 * ((z * width_of(block->points, 1) + y) * width_of(block->points, 0) + x);
}

/* Corner 0 is a cell's lowest, and 7 its highest. */
static const double *corner_of(const curved_block *block, int64_t cell, int corner)
{
    int64_t index[3];
    for (int a = 0; a < 3; cell /= width_of(block->cells, a++))
        index[a] = min64(cell % width_of(block->cells, a) + (corner >> a & 1),
                         width_of(block->points, a) - 1);
    return point_at(block, index[0], index[1], index[2]);
}

static void combine(const curved_block *block, const term_values terms[TERM_COUNT],
                    double *const along[3])
{
    const curve *bent = block->selected->whole->geometry->curve;
    const bool has_height = bent && (terms[TERM_Z].values || bent->height != HEIGHT_AS_STORED);
    const int64_t rows = width_of(block->points, 1) * width_of(block->points, 2);
#pragma omp parallel for num_threads(block->threads)
    for (int64_t row = 0; row < rows; row++) {
        const int64_t y = row % width_of(block->points, 1), z = row / width_of(block->points, 1);
        double *point = point_at(block, 0, y, z), own[TERM_COUNT] = {0};
        for (int64_t x = 0; x < width_of(block->points, 0); x++, point += 3) {
            for (int t = 0; bent && t < TERM_COUNT; t++)
                if (terms[t].values)
                    own[t] = terms[t].values[x * terms[t].stride[0] + y * terms[t].stride[1] +
                                             z * terms[t].stride[2]];
            point[0] = terms[TERM_X].values ? own[TERM_X] : along[0][x];
            point[1] = terms[TERM_Y].values ? own[TERM_Y] : along[1][y];
            point[2] = has_height ? height_of(bent, own) : along[2][z];
            if (bent && bent->is_displacement) {
                point[0] = along[0][x] + own[TERM_X];
                point[1] = along[1][y] + own[TERM_Y];
                point[2] = along[2][z] + own[TERM_Z];
            }
        }
    }
}

static bool has_place(const double point[3])
{
    return isfinite(point[0] + point[1] + point[2]);
}

static hblock_status hide(uint8_t **marks, hblock_box all, int64_t sample, hblock_error *error)
{
    if (!*marks && !(*marks = hblock_buffer_create((size_t)hblock_box_volume(all))))
        return FAIL_MEMORY(error);
    (*marks)[sample] = 1;
    return HBLOCK_OK;
}

static bool is_stray(const curved_block *block, int64_t cell, bool is_map)
{
    double west = INFINITY, east = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        const double *point = corner_of(block, cell, corner);
        if (!has_place(point))
            return true;
        west = fmin(west, point[0]);
        east = fmax(east, point[0]);
    }
    return is_map && east - west > 180;
}

/* A hidden point takes the place of one that is shown, so that it cannot widen the bounds. */
static hblock_status hide_strays(const curved_block *block, hblock_error *error)
{
    const geometry *placed = block->selected->whole->geometry;
    block_place *place = block->place;
    const int64_t points = hblock_box_volume(block->points),
                  cells = hblock_box_volume(block->cells);
    double refuge[3] = {0}, west = INFINITY, east = -INFINITY;
    for (int64_t i = points - 1; i >= 0; i--) {
        const double *point = place->positions + 3 * i;
        if (!has_place(point)) {
            TRY(hide(&place->hidden_points, block->points, i, error));
            continue;
        }
        memcpy(refuge, point, sizeof refuge);
        west = point[0] < west ? point[0] : west;
        east = point[0] > east ? point[0] : east;
    }
    const bool is_map = placed->curve->has_longitudes && !placed->system.kind && east - west > 180;
    for (int64_t i = 0; (is_map || place->hidden_points) && i < cells; i++)
        if (is_stray(block, i, is_map))
            TRY(hide(&place->hidden_cells, block->cells, i, error));
    for (int64_t i = 0; place->hidden_points && i < points; i++)
        if (place->hidden_points[i])
            memcpy(place->positions + 3 * i, refuge, sizeof refuge);
    return HBLOCK_OK;
}

hblock_status list_coordinates(const curved_block *block, hblock_error *error)
{
    for (int a = 0; a < 3; a++) {
        double *along = block->place->coordinates[a] =
            hblock_buffer_create((size_t)width_of(block->points, a) * sizeof(double));
        if (!along)
            return FAIL_MEMORY(error);
        for (int64_t i = 0; i < width_of(block->points, a); i++)
            along[i] = point_position(block->selected, a, block->points.lo[a] + i);
    }
    return HBLOCK_OK;
}

hblock_status find_coordinates(const curve_reading *from, const curved_block *block,
                               hblock_error *error)
{
    block->place->positions =
        hblock_buffer_create((size_t)hblock_box_volume(block->points) * 3 * sizeof(double));
    hblock_status status = block->place->positions ? HBLOCK_OK : FAIL_MEMORY(error);
    term_values terms[TERM_COUNT] = {0};
    for (int t = 0; status == HBLOCK_OK && t < TERM_COUNT; t++)
        status = read_term(from, t, block->points, &terms[t], error);
    if (status == HBLOCK_OK)
        combine(block, terms, block->place->coordinates);
    for (int t = 0; t < TERM_COUNT; t++)
        free(terms[t].values);
    return status == HBLOCK_OK && block->selected->whole->geometry->curve
               ? hide_strays(block, error)
               : status;
}

void find_centre(const curved_block *block, int64_t cell, double centre[3])
{
    const geometry *placed = block->selected->whole->geometry;
    const double *low = corner_of(block, cell, 0), *high = corner_of(block, cell, 7);
    for (int a = 0; a < 3; a++) {
        const bool may_jump = placed->curve && a == azimuth_axis(&placed->system);
        centre[a] = low[a] + (may_jump ? remainder(high[a] - low[a], full_circle(&placed->system))
                                       : high[a] - low[a]) /
                                 2;
    }
}

void make_cartesian(const curved_block *block, double vertical_scale)
{
    const int64_t points = hblock_box_volume(block->points);
#pragma omp parallel for num_threads(block->threads)
    for (int64_t i = 0; i < points; i++)
        to_cartesian(&block->selected->whole->geometry->system, vertical_scale,
                     block->place->positions + 3 * i);
}

hblock_status read_positions(const curve_reading *from, hblock_box points, bool is_cartesian,
                             double **positions, hblock_error *error)
{
    block_place place = {0};
    curved_block block = {from->selected, points, points, &place, from->shared->job.threads};
    for (int a = 0; a < 3; a++)
        block.cells.hi[a] -= width_of(points, a) > 1;
    hblock_status status = list_coordinates(&block, error);
    if (status == HBLOCK_OK)
        status = find_coordinates(from, &block, error);
    if (status == HBLOCK_OK && (is_cartesian || !from->selected->whole->geometry->system.kind))
        make_cartesian(&block, from->selected->mesh->form.vertical_scale);
    for (int64_t i = 0; place.hidden_points && i < 3 * hblock_box_volume(points); i++)
        place.positions[i] = place.hidden_points[i / 3] ? NAN : place.positions[i];
    hblock_buffer_retain(*positions = place.positions);
    for_each_buffer(&place, hblock_buffer_release);
    return status;
}

uint64_t subject_of_positions(const selected_mesh *selected)
{
    const mesh_step *whole = selected->whole;
    const curve *bent = whole->geometry->curve;
    uint64_t hash = hash_numbers(geometry_fingerprint(whole->geometry), whole->points, 3);
    for (int t = 0; bent && t < TERM_COUNT; t++) {
        const stored_field *term = bent->terms[t].values;
        hash = hash_numbers(
            hash,
            (int64_t[]){(intptr_t)term,
                        term && block_axis_length(first_block(term), 't') ? whole->time_index : 0},
            2);
    }
    for (const axis_sampling *axis = selected->points.axes; axis < selected->points.axes + 3;
         axis++)
        hash = hash_numbers(hash, (int64_t[]){axis->first, axis->step, axis->count}, 3);
    return hash_number(hash, (intptr_t)selected->mesh);
}

/* Where the points of a run's meshes lie in space. */
#include "read/curved/curved.h"
#include "run/run.h"

#include <math.h>

static hblock_status straight_positions(const selected_mesh *selected, hblock_box points,
                                        double **positions, hblock_error *error)
{
    double *next = *positions =
        hblock_buffer_create((size_t)hblock_box_volume(points) * sizeof(double[3]));
    if (!next)
        return FAIL_MEMORY(error);
    const double *direction = selected->whole->geometry->direction;
    for (int64_t i = 0; i < hblock_box_volume(points); i++, next += 3) {
        int64_t rest = i;
        for (size_t a = 0; a < 3; rest /= width_of(points, (int)a++)) {
            const double along =
                position_along(selected, (int)a, points.lo[a] + rest % width_of(points, (int)a));
            for (size_t row = 0; row < 3; row++)
                next[row] += direction[3 * row + a] * along;
        }
    }
    return HBLOCK_OK;
}

static hblock_status positions_in(reading *shared, const selected_mesh *selected, hblock_box points,
                                  double **positions, hblock_error *error)
{
    if (!selected->whole || !hblock_box_volume(points) ||
        !box_contains(all_samples(&selected->points), points))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the mesh %s has no such points",
                    selected->mesh->name);
    if (!selected->mesh->form.is_curved)
        return straight_positions(selected, points, positions, error);
    curve_reading curved;
    TRY(begin_curve(shared, selected, &curved, error));
    return read_positions(&curved, points, true, positions, error);
}

hblock_status hblock_file_positions(const hblock_file *file, int grid, int step, hblock_box points,
                                    double **positions, hblock_error *error)
{
    selected_mesh selected;
    *positions = NULL;
    TRY(view_mesh(&file->view, grid, step, &selected, error));
    reading shared = run_reading(file, NULL, NULL);
    const hblock_status status = positions_in(&shared, &selected, points, positions, error);
    reading_end(&shared);
    return status;
}

static hblock_status widen_by_face(reading *shared, const selected_mesh *selected, int face,
                                   double bounds[6], hblock_error *error)
{
    static const int64_t patch[3] = {1024, 1024, 1024};
    int64_t size[3], shift[3] = {0};
    memcpy(size, all_samples(&selected->points).hi, sizeof size);
    shift[face / 2] = face % 2 * (size[face / 2] - 1);
    size[face / 2] = 1;
    hblock_status status = HBLOCK_OK;
    for (int64_t number = 0; status == HBLOCK_OK && number < count_chunks(size, patch); number++) {
        const hblock_box points = box_shift(chunk_box(size, patch, number), shift);
        double *positions = NULL;
        status = positions_in(shared, selected, points, &positions, error);
        for (int64_t i = 0; status == HBLOCK_OK && i < 3 * hblock_box_volume(points); i++) {
            bounds[i % 3 * 2] = fmin(bounds[i % 3 * 2], positions[i]);
            bounds[i % 3 * 2 + 1] = fmax(bounds[i % 3 * 2 + 1], positions[i]);
        }
        hblock_buffer_release(positions);
    }
    return status;
}

hblock_status hblock_file_bounds(const hblock_file *file, int grid, int step, double bounds[6],
                                 hblock_error *error)
{
    selected_mesh selected;
    TRY(view_mesh(&file->view, grid, step, &selected, error));
    reading shared = run_reading(file, NULL, NULL);
    hblock_status status = HBLOCK_OK;
    for (int face = 0; face < 6; face++)
        bounds[face] = NAN;
    for (int face = 0; status == HBLOCK_OK && selected.whole && face < 6; face++)
        if (face % 2 == 0 || selected.points.axes[face / 2].count > 1)
            status = widen_by_face(&shared, &selected, face, bounds, error);
    reading_end(&shared);
    return status;
}

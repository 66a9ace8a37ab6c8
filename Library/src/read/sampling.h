/* Which of a mesh's samples a selection takes. */
#ifndef HBLOCK_READ_SAMPLING_H
#define HBLOCK_READ_SAMPLING_H

#include "base/box.h"
#include "read/file.h"

/* Sample i is the stored sample first + i * step. The step is negative where positions fall. */
typedef struct {
    int64_t first, step, count;
} axis_sampling;

static inline axis_sampling reversed(axis_sampling axis)
{
    return (axis_sampling){axis.first + (axis.count - 1) * axis.step, -axis.step, axis.count};
}

typedef struct {
    axis_sampling axes[3];
} sampling;

typedef struct {
    const run_mesh *mesh;
    const mesh_step *whole; /* NULL if the selection is empty in this step. */
    sampling points, cells;
} selected_mesh;

hblock_status select_mesh(const hblock_file *file, const hblock_selection *selection,
                          selected_mesh *selected, hblock_error *error);

/* A field at one step, and which of its samples count. */
typedef struct {
    const char *name;
    const scanned_file *file;
    double time;
    field_step at;
    sampling samples;
} sampled_field;

/* False if the step lacks the field. */
bool sample_field(const hblock_file *file, int array_index, int step_index,
                  const selected_mesh *selected, sampled_field *sampled);
size_t sample_bytes(const sampled_field *field);

#endif

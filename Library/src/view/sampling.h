/* Which of a mesh's samples a selection takes. */
#ifndef HBLOCK_VIEW_SAMPLING_H
#define HBLOCK_VIEW_SAMPLING_H

#include "base/box.h"
#include "run/run.h"

/* Sample i is the stored sample first + i * step. The step is negative where positions fall. */
typedef struct {
    int64_t first, step, count;
    int64_t period; /* If it is not 0, the stored samples repeat after so many. */
} axis_sampling;

static inline axis_sampling reversed(axis_sampling axis)
{
    return (axis_sampling){axis.first + (axis.count - 1) * axis.step, -axis.step, axis.count,
                           axis.period};
}

typedef struct {
    axis_sampling axes[3];
} sampling;

typedef struct {
    const run_mesh *mesh;
    const mesh_step *whole; /* NULL if the selection is empty in this step. */
    sampling points, cells;
    bool wraps[3];    /* It covers a whole period, so its last points are its first again. */
    int64_t scale[3]; /* The samples along one of the mesh's own. Only a level of blocks has more
                         than one. */
} selected_mesh;

hblock_status select_mesh(const hblock_file *file, const hblock_selection *selection,
                          selected_mesh *selected, hblock_error *error);

/* The same part of a mesh of blocks, in the samples of one of its levels. */
selected_mesh select_level(const selected_mesh *coarsest, int level);

static inline hblock_box all_samples(const sampling *samples)
{
    return (hblock_box){
        .hi = {samples->axes[0].count, samples->axes[1].count, samples->axes[2].count}};
}

/* Fails if the mesh has blocks, for work that needs one uniform mesh. */
hblock_status require_one_level(const hblock_file *file, const selected_mesh *selected,
                                hblock_error *error);

/* A field at one step, and which of its samples count. */
typedef struct {
    const char *name;
    const scanned_file *file;
    double time;
    field_step at;
    sampling samples;
    const mesh_step *mesh;
    const catalog *run;
} sampled_field;

/* False if the step lacks the field. */
bool sample_field(const hblock_file *file, int array_index, int step_index,
                  const selected_mesh *selected, sampled_field *sampled);
size_t sample_bytes(const sampled_field *field);

#endif

/* Which of a mesh's samples a selection takes, and where they lie. */
#ifndef HBLOCK_VIEW_SAMPLING_H
#define HBLOCK_VIEW_SAMPLING_H

#include "base/box.h"
#include "base/error.h"
#include "catalog/model.h"

/* Part of a mesh. Indices count its points, or its cells if it has no others. */
typedef struct {
    int mesh;
    int64_t first[3];
    int64_t end[3]; /* One past the last index; 0 or too large a value is the mesh's end. */
    int64_t stride[3];
    bool stays_open[3]; /* A periodic axis ends with its last stored sample, not its first again. */
} selection;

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

hblock_status check_step(const catalog *run, int step, hblock_error *error);
hblock_status select_mesh(const catalog *run, const selection *part, int step,
                          selected_mesh *selected, hblock_error *error);

/* The same part of a mesh of blocks, in the samples of one of its levels. */
selected_mesh select_level(const selected_mesh *coarsest, int level);

/* The selection within one of a mesh's loose blocks, in that block's own indices. */
selected_mesh select_loose(const selection *part, const selected_mesh *all, size_t block);

static inline hblock_box all_samples(const sampling *samples)
{
    return (hblock_box){
        .hi = {samples->axes[0].count, samples->axes[1].count, samples->axes[2].count}};
}

/* Fails if the mesh has blocks, for work that needs one uniform mesh. */
hblock_status require_one_level(const catalog *run, const selected_mesh *selected,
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
    const field_step *mask; /* It may be NULL. */
} sampled_field;

/* False if the step lacks the field. */
bool sample_field(const catalog *run, int array_index, int step_index,
                  const selected_mesh *selected, sampled_field *sampled);
size_t sample_bytes(const sampled_field *field);
/* Its samples times its components. */
int64_t value_count(const sampled_field *field);
/* Fails if the catalog has found a problem with the field. */
hblock_status check_readable(const sampled_field *field, hblock_error *error);
/* Takes in what the field's values are, and which of them count. */
uint64_t hash_field(uint64_t hash, const sampled_field *field);

hblock_mesh mesh_of(const selected_mesh *selected);
/* The stored index of a selected point, which on a periodic axis may lie beyond the stored ones. */
int64_t point_index(const selected_mesh *selected, int axis, int64_t point);
/* A selected point's own coordinate along one axis. */
double point_position(const selected_mesh *selected, int axis, int64_t point);
/* The same, but measured from the world's origin along an axis that may be turned. */
double position_along(const selected_mesh *selected, int axis, int64_t point);
/* That of each of its points, or NULL if memory runs out. */
double *point_positions(arena *memory, const selected_mesh *selected, int axis);

#endif

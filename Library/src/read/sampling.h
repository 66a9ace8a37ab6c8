/* From a selection to indices on disk. The file's order of axes is converted only here. */
#ifndef HBLOCK_READ_SAMPLING_H
#define HBLOCK_READ_SAMPLING_H

#include "base/box.h"
#include "decomp/layout.h"
#include "read/file.h"
#include "store/store.h"

/* Sample i is the stored sample first + i * step. The step is negative where positions fall. */
typedef struct {
    int64_t first, step, count;
} axis_sampling;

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

/* An array in one step, and which of its samples count. */
typedef struct {
    const char *name;
    const scanned_file *file;
    double time;
    entry entry;
    sampling samples;
} sampled_field;

/* False if the step lacks the array. */
bool sample_field(const hblock_file *file, int array_index, int step_index,
                  const selected_mesh *selected, sampled_field *sampled);
size_t sample_bytes(const sampled_field *field);

/* The slab has no targets yet. */
hyperslab_read hyperslab_read_of(const sampled_field *field, const stored_component *from,
                                 hblock_box box);
/* `place` starts at the source's first component, and components lie `component_bytes` apart. */
hyperslab_memory hyperslab_memory_of(const sampled_field *field, const stored_component *from,
                                     box_memory place, size_t component_bytes);
/* Where the chunks' borders fall among the samples. */
void chunking_of(const sampled_field *field, const stored_component *from, const storage *stored,
                 chunking chunks[3]);

#endif

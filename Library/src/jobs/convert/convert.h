/* Copying a run to one file. */
#ifndef HBLOCK_JOBS_CONVERT_CONVERT_H
#define HBLOCK_JOBS_CONVERT_CONVERT_H

#include "run/run.h"
#include "write/draft.h"

typedef struct {
    const hblock_file *file;
    const hblock_convert_options *options;
    int steps[2]; /* The first and the last. */
    draft copy;
    arena memory; /* Of the step under way. */
    arena lasting_memory;
    reading input;
} conversion;

/* Fails if the copy may not be written there. */
hblock_status check_output(const hblock_file *file, const char *path, bool overwrites,
                           hblock_error *error);
/* Fails if a file, step or field that was asked for has been left out. */
hblock_status check_whole(const hblock_file *file, hblock_error *error);

/* Those that all files have alike. */
hblock_status attributes_of_copy(const hblock_file *file, arena *memory, hblock_attributes *kept,
                                 hblock_error *error);
/* The step's own, and those of its file that are not `common`. The time is written anew. */
hblock_status attributes_of_step(const hblock_file *file, int step_index, hblock_attributes common,
                                 arena *memory, hblock_attributes *kept, hblock_error *error);

/* Collective. Copies one array of one step. */
hblock_status convert_array(conversion *c, const selected_mesh *selected,
                            const sampled_field *field, bool on_cells, hblock_error *error);
/* Collective. Writes the positions of a curved mesh, unless the copy has them, and names them. */
hblock_status convert_positions(conversion *c, const selected_mesh *selected, bool on_cells,
                                field_place *place, hblock_error *error);
/* Adds up to two attributes, which tell a picture how to place the field. */
hblock_status add_traits(conversion *c, const selected_mesh *selected, const stored_field *field,
                         hblock_attributes *list, hblock_error *error);

#endif

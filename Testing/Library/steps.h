/* Steps that the library writes, with a variable of each shape, and their check. */
#ifndef HBLOCK_TESTING_STEPS_H
#define HBLOCK_TESTING_STEPS_H

#include "support.h"

/* It does not sync, which would only cost time. */
hblock_writer *open_writer(const char *path, hblock_writer_options options);
/*
 * Collective. At time number / 2: the field `f` of edge^3 samples with the formula, the values
 * `cycle` and `title`, the local value `load`, and the local array `ids`, which is `rank` long.
 */
hblock_status write_step(hblock_writer *writer, int64_t number, int64_t edge);
hblock_status write_step_on(hblock_writer *writer, int64_t number, const hblock_layout *layout);
/* Collective. `writers` is the number of ranks that wrote it. */
void check_step_contents(const hblock_file *file, int step, int64_t number, int writers);
/* Collective. The file holds exactly the steps from `first` to `last`. */
void check_steps(const char *path, int64_t first, int64_t last);
/* For blocks without ghosts. */
void check_formula(const hblock_field *field, void *const blocks[], int64_t step);

#endif

/* Which of a run's attributes go where in its copy. */
#ifndef HBLOCK_JOBS_CONVERT_CONVERT_ATTRIBUTES_H
#define HBLOCK_JOBS_CONVERT_CONVERT_ATTRIBUTES_H

#include "run/run.h"

/* Those that all files have alike. */
hblock_status attributes_of_copy(const hblock_file *file, arena *memory, hblock_attributes *kept,
                                 hblock_error *error);
/* The step's own, and those of its file that are not `common`. The time is written anew. */
hblock_status attributes_of_step(const hblock_file *file, int step_index, hblock_attributes common,
                                 arena *memory, hblock_attributes *kept, hblock_error *error);

#endif

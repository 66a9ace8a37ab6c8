/* A file that appears whole or not at all, with an XDMF sidecar beside it. */
#ifndef HBLOCK_WRITE_DRAFT_H
#define HBLOCK_WRITE_DRAFT_H

#include "base/table.h"
#include "write/sidecar.h"
#include "write/writer.h"

/* It starts zeroed, and must not move. Every call is collective. */
typedef struct {
    const hblock_comm *comm;
    hblock_writer *writer;
    file_name file, target; /* The first gets the name of the second. */
    sidecar sidecar;
    int steps_left;
    table known_positions; /* Their paths, by subject. */
    arena memory;
} draft;

/* Fails unless such a file may take that name. */
hblock_status check_draft_name(const char *path, hblock_error *error);

/* The options' attributes must last. Close it even after a failure. */
hblock_status draft_open(const hblock_comm *comm, const char *path,
                         const hblock_writer_options *options, int steps, draft *made,
                         hblock_error *error);
hblock_status draft_begin_step(draft *file, double time, hblock_error *error);
/* The field's list of attributes must have room for so many more. */
#define EXTRA_ATTRIBUTES 6
hblock_status draft_write_field(draft *file, field_output *output, hblock_field *field,
                                field_place place, hblock_error *error);
/* After the last step, the file and its sidecar appear. */
hblock_status draft_end_step(draft *file, hblock_error *error);
/* Removes what has not appeared. */
void draft_close(draft *file);

/* The positions of curved grids. A set is written once, and later steps refer to it. */

typedef struct {
    uint64_t subject; /* It changes with the positions, on some rank at least. */
    bool has_depth;   /* Each flat axis gets its one layer twice. */
    const char *path; /* NULL until they have been written. */
} position_set;

/* Gives the set its path, if it has been written before. */
hblock_status recall_positions(draft *file, position_set *set, hblock_error *error);
/* Otherwise this comes next. The output has x, y and z as doubles, and no field yet. */
hblock_status write_positions(draft *file, position_set *set, field_output output,
                              hblock_error *error);

/* Gives a new buffer, even if it fails. */
typedef hblock_status position_maker(void *context, hblock_box points, double **positions,
                                     hblock_error *error);
/* Does both, for positions that any rank can work out. */
hblock_status make_positions(draft *file, position_set *set, const int64_t points[3],
                             position_maker *make, void *context, hblock_error *error);
/* XDMF cannot turn an image. `path` stays as it is if the axes are at most reversed. */
hblock_status make_turned_positions(draft *file, const hblock_field *field,
                                    const field_place *place, const char **path,
                                    hblock_error *error);

#endif

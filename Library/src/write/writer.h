/* What the parts of the writer share. Rank 0 alone calls HDF5. */
#ifndef HBLOCK_WRITE_WRITER_H
#define HBLOCK_WRITE_WRITER_H

#include "base/box.h"
#include "base/collective.h"
#include "base/error.h"
#include "store/hdf5/h5_output.h"
#include "store/multiblock.h"
#include "store/paths.h"

/* Where a step is built, out of readers' sight. */
#define STEP_GROUP "/" UNFINISHED_STEP
/* A rank hands in its values to rank 0 once it has this much of them. */
#define BATCH_BYTES (16 * MIB)

struct hblock_writer {
    const hblock_comm *comm;
    hblock_writer_options options;
    arena memory;
    const char *path;
    struct {
        int64_t number; /* Of the step under way, or the next. */
        char prefix[256];
        int digits;
    } naming;
    file_name target; /* The file that takes the step under way. */
    bool in_step, syncs;
    bool funnels; /* Rank 0 alone writes, as the file system could mix up several ranks' bytes. */
    h5_overlay
        *overlay; /* What the step changes in the one file. NULL with a file for each step. */
    int64_t marked_size;  /* Of the one file, between steps. */
    hblock_error failure; /* Of the step under way. */
};

typedef hblock_status file_change(const h5_output *file, void *context, hblock_error *error);

/* Collective. Rank 0 reserves `bytes` in the step's file, opens it, changes it and closes it. */
hblock_status change_file(const hblock_writer *writer, int64_t bytes, file_change *change,
                          void *context, hblock_error *error);

/* The path that the step under way will have. */
file_name step_name(const hblock_writer *writer);

/* Each call that adds to a step starts with the first, and ends with the second. */
hblock_status check_in_step(const hblock_writer *writer, hblock_error *error);
hblock_status note_outcome(hblock_writer *writer, hblock_status status, const hblock_error *cause,
                           hblock_error *error);

/* What the writer accepts as names and attributes. */

#define MAX_NAME_BYTES 1000

/* As the name of one HDF5 object. NULL if memory runs out. */
char *flat_name(arena *memory, const char *name);
hblock_status check_variable(const char *name, hblock_type type, hblock_error *error);
hblock_status check_attributes(hblock_attributes attributes, hblock_error *error);
hblock_status check_field(const hblock_field *field, const int64_t size[3], hblock_error *error);

/*
 * The one file that takes all steps. A step adds its bytes after the old ones, and its few changes
 * to those wait in the writer's overlay until it is committed. Only rank 0 calls these.
 */

/* Creates or replaces the file, or readies it for appending. */
hblock_status prepare_one_file(hblock_writer *writer, hblock_error *error);
/* Returns the file to its last ended step, and gives the overlay a fresh start. */
hblock_status rewind_file(const hblock_writer *writer, hblock_error *error);
/* Does the same, and gives back the space that the step took. */
hblock_status undo_step(const hblock_writer *writer, hblock_error *error);
hblock_status commit_step(hblock_writer *writer, hblock_error *error);
/* Leaves it as plain HDF5. */
hblock_status unmark_file(const hblock_writer *writer, hblock_error *error);

/* The one way by which a field's values reach the file. */

typedef struct {
    const hblock_field *field; /* Its layout and ghosts are not used. */
    int64_t size[3], chunk[3];
    int64_t block[3]; /* The blocks' common size, or zeros. */
    /* Gives this rank's next part, of whole chunks, or an empty box. The last part is then done. */
    hblock_status (*next_part)(void *context, box_memory *part, hblock_error *error);
    void *context;
    bool reads_parts;     /* They come from a file, so ranks may have to take turns. */
    bool is_beside_block; /* It is no field, so its group lies in the step's own. */
} field_output;

/* Cubes of a size at which each rank can write its own. */
void choose_cubes(const int64_t size[3], int64_t chunk[3]);
/* What HDF5 and MPI allow. */
int64_t most_chunk_bytes(const hblock_writer *writer, int64_t chunk_count);
/* Collective. Between them, the ranks must give each chunk once. */
hblock_status write_chunks(const hblock_writer *writer, const field_output *output,
                           hblock_error *error);

/* Writing the shapes that are no field: global values, local values and local arrays. */

/* Collective. Global values, of any length. */
hblock_status write_values(const hblock_writer *writer, hblock_attributes values,
                           hblock_error *error);
/* Collective. Makes room for a local array; `layout` has its offsets, and perhaps its shapes. */
hblock_status create_local_array(const hblock_writer *writer, const char *name, hblock_type type,
                                 hblock_attributes layout, int64_t *address, hblock_error *error);

#endif

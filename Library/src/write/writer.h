/* What the parts of the writer share. Rank 0 alone calls HDF5. */
#ifndef HBLOCK_WRITE_WRITER_H
#define HBLOCK_WRITE_WRITER_H

#include "base/collective.h"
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

/* Each call that adds to a step starts with the first, and ends with the second. */
hblock_status check_in_step(const hblock_writer *writer, hblock_error *error);
hblock_status note_outcome(hblock_writer *writer, hblock_status status, const hblock_error *cause,
                           hblock_error *error);

#endif

/* An open BP file. It goes through the steps as a stream: only so does ADIOS2 tell which of the
 * file's steps a variable is in. */
#ifndef HBLOCK_STORE_BP_BP_FILE_H
#define HBLOCK_STORE_BP_BP_FILE_H

#include "store/bp/bp_path.h"

#include <adios2_c.h>

typedef struct {
    store base;
    int version;
    int64_t moves; /* Counts the changes of step, each of which ends the life of the variables. */
    adios2_adios *adios; /* NULL until a step is needed. */
    adios2_io *io;
    adios2_engine *engine;
    int64_t step; /* The one that has begun, or one less than the next. */
    size_t
        late_step; /* If not 0, the number of its one step, which is read without beginning it. */
    bool in_step;
} bp_file;

/* This does not connect to ADIOS2 yet; the first seek does. */
hblock_status bp_open(store *file, hblock_error *error);
void bp_close(store *file);
/* Begins that step, or says why there is none. */
hblock_status bp_seek(bp_file *self, int64_t step, adios2_step_status *outcome,
                      hblock_error *error);

/* ADIOS2's C interface keeps the cause to itself, and to the standard error stream. */
#define BP_FAIL(error, what)         \
    FAIL(error, HBLOCK_ERROR_FORMAT, \
         "ADIOS2 cannot %s: the BP file is damaged, truncated or incomplete", what)

/* Its parts are 0 if the type is no number. */
element_kind bp_element(adios2_type type);
/* In place, if the element is narrowed. */
void bp_narrow(element_kind element, void *values, int64_t count);
size_t bp_stored_bytes(element_kind element);

void bp_free_blocks(adios2_varinfo **blocks);
#define SCOPED_BLOCKS __attribute__((cleanup(bp_free_blocks))) adios2_varinfo *
/* In the step that has begun; NULL on failure. */
adios2_varinfo *bp_blocks(const bp_file *self, adios2_variable *variable);

/* A BP file as one tree for each step. */

hblock_status bp_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                      hblock_error *error);

int64_t bp_patience(const char *path);

/* What a BP file keeps in its metadata: names, attributes and values. */

/* One that is neither numbers nor text, or has too many values, gets a count of 0. */
hblock_status bp_attribute(const bp_file *self, const adios2_attribute *attribute, arena *memory,
                           hblock_attribute *found, hblock_error *error);
/* A global value, or with `writers` a local one. */
hblock_status bp_value(const bp_file *self, adios2_variable *variable, element_kind element,
                       size_t writers, arena *memory, hblock_attribute *found, hblock_error *error);

/* Reading arrays through ADIOS2, in batches, so that its copy of the values stays small. */

typedef struct {
    store_dataset base;
    int64_t moves; /* The file's count when the two below were looked up. */
    adios2_variable *variable;
    adios2_varinfo *blocks;
    scratch memory; /* During a read. */
} bp_array;

hblock_status bp_open_array(store_dataset *opened, hblock_error *error);
void bp_close_array(store_dataset *opened);
hblock_status bp_describe(store_dataset *opened, storage *stored, hblock_error *error);
hblock_status bp_read(store_dataset *opened, const hyperslab_read *wanted, chunk_workers *workers,
                      hblock_error *error);
hblock_status bp_read_whole(store *file, const node *dataset, arena *memory,
                            hblock_attribute *values, hblock_error *error);

#endif

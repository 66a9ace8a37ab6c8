/* An open BP file. It goes through the steps as a stream: only so does ADIOS2 tell which of the
 * file's steps a variable is in. */
#ifndef HBLOCK_STORE_BP_FILE_H
#define HBLOCK_STORE_BP_FILE_H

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

#endif

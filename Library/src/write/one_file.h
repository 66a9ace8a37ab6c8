/*
 * The one file that takes all steps. A step adds its bytes after the old ones, and its few changes
 * to those wait in the writer's overlay until it is committed. Only rank 0 calls these.
 */
#ifndef HBLOCK_WRITE_ONE_FILE_H
#define HBLOCK_WRITE_ONE_FILE_H

#include "write/writer.h"

/* Creates or replaces the file, or readies it for appending. */
hblock_status prepare_one_file(hblock_writer *writer, hblock_error *error);
/* Returns the file to its last ended step, and gives the overlay a fresh start. */
hblock_status rewind_file(const hblock_writer *writer, hblock_error *error);
/* Does the same, and gives back the space that the step took. */
hblock_status undo_step(const hblock_writer *writer, hblock_error *error);
hblock_status commit_step(hblock_writer *writer, hblock_error *error);
/* Leaves it as plain HDF5. */
hblock_status unmark_file(const hblock_writer *writer, hblock_error *error);

#endif

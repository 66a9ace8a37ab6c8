/* Reading an array into memory of the caller's type. */
#ifndef HBLOCK_RUN_TYPED_H
#define HBLOCK_RUN_TYPED_H

#include "read/reading.h"

/* Collective. As hblock_read_as. */
hblock_status read_as(const hblock_comm *comm, reading *shared, const hblock_file *file, int step,
                      const char *name, hblock_type type, const hblock_layout *layout,
                      const hblock_ghosts *ghosts, void *const blocks[], hblock_error *error);

#endif

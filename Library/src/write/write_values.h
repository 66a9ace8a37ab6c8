/* Writing the shapes that are no field: global values, local values and local arrays. */
#ifndef HBLOCK_WRITE_WRITE_VALUES_H
#define HBLOCK_WRITE_WRITE_VALUES_H

#include "write/writer.h"

/* Collective. Global values, of any length. */
hblock_status write_values(const hblock_writer *writer, hblock_attributes values,
                           hblock_error *error);
/* Collective. Makes room for a local array; `layout` has its offsets, and perhaps its shapes. */
hblock_status create_local_array(const hblock_writer *writer, const char *name, hblock_type type,
                                 hblock_attributes layout, int64_t *address, hblock_error *error);

#endif

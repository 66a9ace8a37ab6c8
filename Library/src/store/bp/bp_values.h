/* What a BP file keeps in its metadata: names, attributes and values. */
#ifndef HBLOCK_STORE_BP_VALUES_H
#define HBLOCK_STORE_BP_VALUES_H

#include "store/bp/bp_file.h"

/* One that is neither numbers nor text, or has too many values, gets a count of 0. */
hblock_status bp_attribute(const bp_file *self, const adios2_attribute *attribute, arena *memory,
                           hblock_attribute *found, hblock_error *error);
/* A global value, or with `writers` a local one. */
hblock_status bp_value(const bp_file *self, adios2_variable *variable, element_kind element,
                       size_t writers, arena *memory, hblock_attribute *found, hblock_error *error);

#endif

/* What the writer accepts as names and attributes. */
#ifndef HBLOCK_WRITE_CHECKS_H
#define HBLOCK_WRITE_CHECKS_H

#include "base/error.h"

#define MAX_NAME_BYTES 1000

hblock_status check_variable(const char *name, hblock_type type, hblock_error *error);
hblock_status check_attributes(hblock_attributes attributes, hblock_error *error);

#endif

/* Coordinates that are named r, theta and phi. */
#ifndef HBLOCK_CATALOG_PLAIN_POLAR_H
#define HBLOCK_CATALOG_PLAIN_POLAR_H

#include "catalog/builder.h"

/* Places the axes that have such lists, and sets the field's system if the file or the user names
 * one. `sources` gets the names of the lists. */
hblock_status place_polar(builder *b, stored_field *field, const char *sources[3]);

#endif

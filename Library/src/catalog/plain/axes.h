#ifndef HBLOCK_CATALOG_PLAIN_AXES_H
#define HBLOCK_CATALOG_PLAIN_AXES_H

#include "catalog/builder.h"

/* Whether the letters are x, y, z, c and t, each at most once, with at least one of space. */
bool axes_are_valid(const char *axes);
/* Gives a letter for each axis of a plain dataset. False, after a note, if it is left out. */
bool find_axes(builder *b, const node *dataset, const char *key, char axes[MAX_AXES]);

#endif

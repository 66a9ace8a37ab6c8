/* Local values and arrays, which have one value or one block for each writer. */
#ifndef HBLOCK_CATALOG_LOCALS_H
#define HBLOCK_CATALOG_LOCALS_H

#include "catalog/builder.h"

/* Leaves it out, with a warning, unless its attributes say where its blocks lie. */
void add_local_array(builder *b, step *moment, const char *name, const node *dataset);

hblock_attributes join_attributes(builder *b, hblock_attributes first, hblock_attributes second);

#endif

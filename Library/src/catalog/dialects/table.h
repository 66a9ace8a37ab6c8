/* Which dialect a file is in. */
#ifndef HBLOCK_CATALOG_DIALECTS_TABLE_H
#define HBLOCK_CATALOG_DIALECTS_TABLE_H

#include "catalog/dialect.h"

/* A file that no dialect recognises gets one whose members are all NULL. */
const dialect *dialect_of(const node *root);

#endif

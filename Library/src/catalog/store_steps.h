/* Files whose store has steps of its own, each with its own tree. */
#ifndef HBLOCK_CATALOG_STORE_STEPS_H
#define HBLOCK_CATALOG_STORE_STEPS_H

#include "catalog/builder.h"

/* Lets `interpret` take each tree as a file. With one tree and no values, that is all it does. */
hblock_status interpret_store_steps(builder *b, hblock_status (*interpret)(builder *b));

#endif

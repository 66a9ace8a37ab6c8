/* Each dialect turns the builder's file into steps. */
#ifndef HBLOCK_CATALOG_DIALECTS_H
#define HBLOCK_CATALOG_DIALECTS_H

#include "catalog/builder.h"

bool h5block_recognises(const node *root);
hblock_status h5block_interpret(builder *b);

/* Takes any file. */
hblock_status plain_interpret(builder *b);
/* The plain fields at or below an object, for a dialect that has no rule of its own for it. */
hblock_status plain_collect(builder *b, const node *object, const node *step_group,
                            variable_list *found);

#endif

/* Symmetric tensors in VTK's order. */
#ifndef HBLOCK_CATALOG_ASSEMBLY_TENSORS_H
#define HBLOCK_CATALOG_ASSEMBLY_TENSORS_H

#include "catalog/builder.h"

/* In a picture, reorders and renames six components whose names end in xx, xy and so on. */
void order_tensor(builder *b, stored_field *field);

#endif

/* The stages that turn the dialects' steps into a catalog, in their order. */
#ifndef HBLOCK_CATALOG_ASSEMBLY_ASSEMBLE_H
#define HBLOCK_CATALOG_ASSEMBLY_ASSEMBLE_H

#include "catalog/builder.h"

/* Gives the catalog its steps, with strictly rising times. `files` has no empty list. */
void order_steps(builder *b, step_list files[], size_t file_count);
/* Follows each field through the steps, and gives it a short, unique name. */
void gather_fields(builder *b);
/* Finds which fields share a mesh, and which lie on its cells. */
void form_meshes(builder *b);

/* The last two parts of form_meshes. */
void find_centres(builder *b);
void scale_vertically(builder *b);

#endif

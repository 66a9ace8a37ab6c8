/* The attributes with which Fides describes a mesh. Its origin and spacing are ordinary ones. */
#ifndef HBLOCK_CATALOG_DIALECTS_FIDES_H
#define HBLOCK_CATALOG_DIALECTS_FIDES_H

#include "catalog/model.h"

hblock_centering fides_centering(const node *root, const node *dataset);
/* The 1D dataset with the positions on an axis, or NULL. */
const node *fides_coordinates(const node *root, int axis);

#endif

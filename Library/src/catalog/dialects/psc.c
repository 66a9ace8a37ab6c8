/*
 * PSC packs many quantities into one (c, z, y, x) array. Its attribute `im` is the size of one
 * patch, which divides the mesh's size, and so tells which axes are those of space.
 */
#include "catalog/dialect.h"

#define PATCH_SIZE "im"

static bool recognises(const node *root)
{
    return node_attribute(root, PATCH_SIZE) != NULL;
}

const dialect psc_dialect = {"PSC", .recognises = recognises, .size_attribute = PATCH_SIZE};

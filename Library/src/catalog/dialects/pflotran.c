/* PFLOTRAN: arrays of cells with z fastest, between the faces in Coordinates/X [m] and its like. */
#include "catalog/dialect.h"

static bool recognises(const node *root)
{
    return node_find(root, "Coordinates/X [m]") && node_find(root, "Coordinates/Z [m]");
}

static const char *axes_of(builder *b, const node *dataset)
{
    (void)b;
    return dataset->axis_count == 3 ? "xyz" : NULL;
}

const dialect pflotran_dialect = {"PFLOTRAN", .recognises = recognises, .axes_of = axes_of};

#include "catalog/model.h"

#include <math.h>
#include <stdlib.h>

/* Both kinds of item start with their step. */
static int compare_steps(const void *wanted, const void *item)
{
    return *(const int *)wanted - *(const int *)item;
}

const entry *field_at(const run_field *field, int step)
{
    const occurrence *found = bsearch(&step, field->occurrences.items, field->occurrences.count,
                                      sizeof *found, compare_steps);
    return found ? &found->entry : NULL;
}

const mesh_step *mesh_at(const run_mesh *mesh, int step)
{
    return bsearch(&step, mesh->steps.items, mesh->steps.count, sizeof(mesh_step), compare_steps);
}

packing packing_scaled(double scale)
{
    return (packing){.scale = scale, .least = -INFINITY, .most = INFINITY};
}

bool packing_is_trivial(const packing *packed)
{
    return packed->scale == 1 && packed->offset == 0 && packed->wrap == 0 &&
           packed->missing_count == 0 && isinf(packed->least) && isinf(packed->most);
}

#include "catalog/model.h"

#include <stdlib.h>

/* Both kinds of item start with their step. */
static int compare_steps(const void *wanted, const void *item)
{
    return *(const int *)wanted - *(const int *)item;
}

const field_step *field_at(const run_field *field, int step)
{
    return bsearch(&step, field->steps.items, field->steps.count, sizeof(field_step),
                   compare_steps);
}

const mesh_step *mesh_at(const run_mesh *mesh, int step)
{
    return bsearch(&step, mesh->steps.items, mesh->steps.count, sizeof(mesh_step), compare_steps);
}

const node *dimension_of(const stored_field *field, int axis)
{
    const stored_block *first = first_block(field);
    const char *letter = strchr(first->form->axes, axis_letter(axis));
    const node *scale = letter && first->dataset->scales
                            ? first->dataset->scales[letter - first->form->axes]
                            : NULL;
    return field->components.items->shift[axis] != 0 ? field->centre_scales[axis]
           : scale && scale->axis_count == 1 && scale->element.parts == 1 ? scale
                                                                          : NULL;
}

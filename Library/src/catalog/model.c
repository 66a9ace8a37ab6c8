#include "catalog/model.h"

#include "base/ascii.h"
#include "catalog/attributes.h"
#include "catalog/words.h"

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

vector_basis basis_of(const stored_field *field)
{
    const char *const *names = field->component_names;
    if (field->basis)
        return field->basis == BASIS_DENIED ? BASIS_NONE : field->basis;
    if (names && is_alike(names[0], "x") && is_alike(names[1], "y"))
        return BASIS_CARTESIAN;
    return field->is_active || field->components.count == 3 ? BASIS_UNSTATED : BASIS_NONE;
}

bool is_outdated(const hblock_attribute *attribute, const stored_field *v)
{
    return attribute->count == 0 || is_bookkeeping(attribute) ||
           strncmp(attribute->name, "__", 2) == 0 ||
           (!packing_is_trivial(&first_block(v)->form->packing) &&
            word_in(word_of(attribute->name), "scalefactor addoffset fillvalue missingvalue "
                                              "validmin validmax validrange unsigned unitsi"));
}

/* OSIRIS: AXIS/AXIS1 holds the two ends of the fastest axis, which may be one of phase space. */
#include "catalog/dialect.h"
#include "catalog/plain/plain_geometry.h"

static const node *ends_of(const node *root, int axis)
{
    static const char *const paths[] = {"AXIS/AXIS1", "AXIS/AXIS2", "AXIS/AXIS3"};
    const node *ends = node_find(root, paths[axis]);
    return ends && ends->kind == NODE_DATASET && ends->element.parts == 1 && node_values(ends) == 2
               ? ends
               : NULL;
}

static bool recognises(const node *root)
{
    return ends_of(root, 0) != NULL;
}

static centering_kind centering_of(const node *root, const node *dataset)
{
    (void)root, (void)dataset;
    return CENTERING_CELLS;
}

/* It answers for the dataset, so that the bounds of the whole run, in the root, come too late. */
static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    for (int a = 0; a < 3 && holder->kind == NODE_DATASET; a++) {
        const node *ends = field->lacks_axis[a] ? NULL : ends_of(b->file->root, a);
        number_list list = {0};
        if (ends)
            TRY(read_list(b, ends, &list));
        for (int end = 0; ends && list.count == 2 && end < 2; end++)
            learn(found, (meaning){end ? UPPER : ORIGIN, a}, ends->name, list.values[end]);
    }
    return HBLOCK_OK;
}

const dialect osiris_dialect = {"OSIRIS", .recognises = recognises, .centering_of = centering_of,
                                .learn_extents = learn_extents};

/* MINC 2: a group named dimensions has an object for each axis, with its start and step. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain_geometry.h"

static const node *axis_object(const node *holder, int axis)
{
    static const char *const names[] = {"xspace", "yspace", "zspace"};
    return node_child(node_child(holder, "dimensions"), names[axis]);
}

static bool describes_axes(const node *holder)
{
    return axis_object(holder, 0) || axis_object(holder, 1) || axis_object(holder, 2);
}

static bool recognises(const node *root)
{
    for (size_t i = 0; i < root->children.count; i++)
        if (describes_axes(root->children.items[i]))
            return true;
    return describes_axes(root);
}

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    (void)b, (void)field;
    for (int a = 0; a < 3; a++) {
        const node *axis = axis_object(holder, a);
        if (axis) {
            learn(found, (meaning){ORIGIN, a}, axis->name, attribute_number_or(axis, "start", 0));
            learn(found, (meaning){SPACING, a}, axis->name, attribute_number_or(axis, "step", 1));
        }
    }
    return HBLOCK_OK;
}

const dialect minc_dialect = {"MINC", .recognises = recognises, .learn_extents = learn_extents};

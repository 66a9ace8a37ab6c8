/* DREAM.3D: arrays have the shape (z, y, x, components). Version 7 keeps the geometry in a group
 * beside theirs, and version 8 in attributes that the plain rules know. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain_geometry.h"

#include <math.h>

#define GEOMETRY_GROUP "_SIMPL_GEOMETRY"

static bool recognises(const node *root)
{
    return node_attribute(root, "FileVersion") &&
           (node_child(root, "DataContainers") || node_child(root, "DataStructure"));
}

static const char *axes_of(builder *b, const node *dataset)
{
    (void)b;
    return dataset->axis_count == 4 ? "zyxc" : NULL;
}

static centering_kind centering_of(const node *root, const node *dataset)
{
    (void)root;
    return dataset->axis_count == 4 ? CENTERING_CELLS : CENTERING_AUTO;
}

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    const node *group =
        first_block(field)->dataset->axis_count == 4 ? node_child(holder, GEOMETRY_GROUP) : NULL;
    TRY(take_dataset(b, field, node_child(group, "ORIGIN"), (meaning){ORIGIN, ALL_AXES}, found));
    return take_dataset(b, field, node_child(group, "SPACING"), (meaning){SPACING, ALL_AXES},
                        found);
}

/* Version 8 names a list by its number among the file's objects. */
static const node *numbered_list(builder *b, const node *geometry_group, int axis)
{
    const double wanted =
        attribute_number_or(geometry_group, text_of(b, "%c Bounds ID", "XYZ"[axis]), NAN);
    for (size_t i = 0; !isnan(wanted) && i < geometry_group->children.count; i++)
        if (attribute_number_or(geometry_group->children.items[i], "ObjectId", NAN) == wanted)
            return geometry_group->children.items[i];
    if (wanted > 0)
        add_warning(b, "Left out the bounds of %s: they are not in its group",
                    geometry_group->path);
    return NULL;
}

static const node *coordinates_of(builder *b, const stored_field *field, int axis)
{
    const node *container = first_block(field)->dataset->parent->parent,
               *group = node_child(container, GEOMETRY_GROUP);
    const node *faces = group ? node_child(group, text_of(b, "%cBounds", axis_letter(axis)))
                              : numbered_list(b, container, axis);
    return faces && faces->kind == NODE_DATASET && faces->element.parts == 1 &&
                   faces->axis_count <= 2
               ? faces
               : NULL;
}

const dialect dream3d_dialect = {"DREAM.3D",
                                 .recognises = recognises,
                                 .centering_of = centering_of,
                                 .learn_extents = learn_extents,
                                 .coordinates_of = coordinates_of,
                                 .axes_of = axes_of};

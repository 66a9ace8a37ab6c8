/* DREAM.3D: arrays have the shape (z, y, x, components). Version 7 keeps the geometry in a group
 * beside theirs, and version 8 in attributes that the plain rules know. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain_geometry.h"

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

static const node *coordinates_of(builder *b, const stored_field *field, int axis)
{
    const node *container = first_block(field)->dataset->parent->parent;
    const node *faces = node_child(node_child(container, GEOMETRY_GROUP),
                                   text_of(b, "%cBounds", axis_letter(axis)));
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

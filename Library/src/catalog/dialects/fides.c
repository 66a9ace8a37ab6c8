/* Fides: attributes of the root, all named Fides_..., that describe a plain file's mesh. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain_geometry.h"
#include "catalog/words.h"

#include <string.h>

static bool recognises(const node *root)
{
    for (size_t i = 0; i < root->attributes.count; i++)
        if (strncmp(word_of(root->attributes.items[i].name).text, "fides", 5) == 0)
            return true;
    return false;
}

static const char *time_name(const node *root)
{
    return attribute_text(node_attribute(root, "Fides_Time_Variable"));
}

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    static const char *const names[] = {[ORIGIN] = "Fides_Origin", [SPACING] = "Fides_Spacing"};
    for (quantity what = ORIGIN; what <= SPACING; what++) {
        const hblock_attribute *stated = node_attribute(holder, names[what]);
        if (stated)
            take_numbers(b, field, stated, (meaning){what, ALL_AXES}, holder->kind == NODE_DATASET,
                         found);
    }
    return HBLOCK_OK;
}

static centering_kind centering_of(const node *root, const node *dataset)
{
    const hblock_attribute *names = node_attribute(root, "Fides_Variable_List");
    const hblock_attribute *places = node_attribute(root, "Fides_Variable_Associations");
    if (!attribute_text(names) || !attribute_text(places))
        return CENTERING_AUTO;
    for (size_t i = 0; i < names->count && i < places->count; i++) {
        if (node_find(root, ((const char *const *)names->values)[i]) != dataset)
            continue;
        const word place = word_of(((const char *const *)places->values)[i]);
        if (word_in(place, "points point"))
            return CENTERING_POINTS;
        if (word_in(place, "cellset cells cell"))
            return CENTERING_CELLS;
    }
    return CENTERING_AUTO;
}

static const node *coordinates_of(builder *b, const stored_field *field, int axis)
{
    (void)field;
    const node *root = b->file->root;
    static const char *const names[] = {"Fides_X_Variable", "Fides_Y_Variable", "Fides_Z_Variable"};
    const char *path = attribute_text(node_attribute(root, names[axis]));
    const node *list = path ? node_find(root, path) : NULL;
    return list && list->kind == NODE_DATASET && list->axis_count == 1 && list->element.parts == 1
               ? list
               : NULL;
}

const dialect fides_dialect = {"Fides",
                               .recognises = recognises,
                               .time_name = time_name,
                               .centering_of = centering_of,
                               .learn_extents = learn_extents,
                               .coordinates_of = coordinates_of};

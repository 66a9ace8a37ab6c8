#include "catalog/dialects/fides.h"

#include "catalog/attributes.h"
#include "catalog/words.h"

hblock_centering fides_centering(const node *root, const node *dataset)
{
    const hblock_attribute *names = node_attribute(root, "Fides_Variable_List");
    const hblock_attribute *places = node_attribute(root, "Fides_Variable_Associations");
    if (!attribute_text(names) || !attribute_text(places))
        return HBLOCK_CENTERING_AUTO;
    for (size_t i = 0; i < names->count && i < places->count; i++) {
        if (node_find(root, ((const char *const *)names->values)[i]) != dataset)
            continue;
        const word place = word_of(((const char *const *)places->values)[i]);
        if (word_in(place, "points point"))
            return HBLOCK_CENTERING_POINTS;
        if (word_in(place, "cellset cells cell"))
            return HBLOCK_CENTERING_CELLS;
    }
    return HBLOCK_CENTERING_AUTO;
}

const node *fides_coordinates(const node *root, int axis)
{
    static const char *const names[] = {"Fides_X_Variable", "Fides_Y_Variable", "Fides_Z_Variable"};
    const char *path = attribute_text(node_attribute(root, names[axis]));
    const node *list = path ? node_find(root, path) : NULL;
    return list && list->kind == NODE_DATASET && list->axis_count == 1 && list->element.parts == 1
               ? list
               : NULL;
}

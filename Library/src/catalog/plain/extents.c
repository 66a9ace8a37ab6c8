#include "catalog/plain/plain_geometry.h"

#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/words.h"

/* For each quantity: names for all axes, then for x, y and z. */
static const char *const spellings[UPPER + 1][4] = {
    {"origin gridorigin lower lowerbounds lowercorner leftedge domainleftedge problo xyz0 x0y0z0",
     "x0 xmin xlo xlower xorigin originx xstart", "y0 ymin ylo ylower yorigin originy ystart",
     "z0 zmin zlo zlower zorigin originz zstart"},
    {"spacing gridspacing dxdydz dxyz delta deltas cellsize voxelsize elementsizeum ",
     "dx deltax hx xspacing spacingx xstep", "dy deltay hy yspacing spacingy ystep",
     "dz deltaz hz zspacing spacingz zstep"},
    {"upper upperbounds uppercorner rightedge domainrightedge probhi", "xmax xhi xupper",
     "ymax yhi yupper", "zmax zhi zupper"}};

bool find_meaning(const char *name, meaning *found)
{
    const word wanted = word_of(name);
    for (found->what = ORIGIN; found->what <= UPPER; found->what++)
        for (found->axis = ALL_AXES; found->axis < 3; found->axis++)
            if (word_in(wanted, spellings[found->what][found->axis + 1]))
                return true;
    return false;
}

bool is_geometry_name(const char *name)
{
    return find_meaning(name, &(meaning){0});
}

void learn(extents *found, meaning meant, const char *source, double value)
{
    if (found->known[meant.what][meant.axis])
        return;
    found->known[meant.what][meant.axis] = true;
    found->value[meant.what][meant.axis] = value;
    found->source[meant.what][meant.axis] = source;
}

void take_numbers(builder *b, stored_field *field, const hblock_attribute *attribute, meaning meant,
                  bool is_its_own, extents *found)
{
    const quantity what = meant.what;
    const int axis = meant.axis;
    const int present = 3 - field->lacks_axis[0] - field->lacks_axis[1] - field->lacks_axis[2];
    const bool is_z_first = word_in(word_of(attribute->name), "elementsizeum");
    double numbers[3];
    const int count = attribute_numbers(attribute, numbers, 3);
    if (count == 1 && axis >= 0) {
        learn(found, meant, attribute->name, numbers[0]);
    } else if (axis <= 0 && (count == 1 || count == 3 || count == present)) {
        for (int a = 0, next = 0; a < 3; a++)
            if (count == 3 || !field->lacks_axis[a])
                learn(found, (meaning){what, a}, attribute->name,
                      numbers[count == 1   ? 0
                              : is_z_first ? count - 1 - next++
                                           : next++]);
    } else if (is_its_own && (count || attribute->type != HBLOCK_TEXT || what == SPACING)) {
        field->geometry_problem =
            text_of(b, "its attribute %s is not one number for each axis", attribute->name);
    } else {
        add_note(b, "Left out the attribute %s: it is not one number for each axis",
                 attribute->name);
    }
}

hblock_status take_dataset(builder *b, stored_field *field, const node *dataset, meaning meant,
                           extents *found)
{
    if (!dataset || dataset->kind != NODE_DATASET || node_values(dataset) > 3)
        return HBLOCK_OK;
    number_list list;
    TRY(read_list(b, dataset, &list));
    take_numbers(b, field,
                 &(hblock_attribute){dataset->name, HBLOCK_FLOAT64, (size_t)list.count,
                                     .values = list.values},
                 meant, false, found);
    return HBLOCK_OK;
}

void take_attribute(builder *b, stored_field *field, const hblock_attribute *attribute,
                    bool is_its_own, extents *found)
{
    meaning meant;
    if (find_meaning(attribute->name, &meant))
        take_numbers(b, field, attribute, meant, is_its_own, found);
}

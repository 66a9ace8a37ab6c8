/* NEON's spectrometers: a cube of (row, column, band), placed by a text in ENVI's form. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain_geometry.h"

#include <math.h>

#define MAP_INFO "Metadata/Coordinate_System/Map_Info"

static bool recognises(const node *root)
{
    for (size_t i = 0; i < root->children.count; i++)
        if (node_find(node_child(root->children.items[i], "Reflectance"), MAP_INFO))
            return true;
    return false;
}

static const char *axes_of(builder *b, const node *dataset)
{
    (void)b;
    return dataset->axis_count == 3 ? "yxz" : NULL;
}

static centering_kind centering_of(const node *root, const node *dataset)
{
    (void)root, (void)dataset;
    return CENTERING_CELLS;
}

/* Unlike CF's, this factor divides. */
static packing packing_of(builder *b, const node *dataset)
{
    const double factor = attribute_number_or(dataset, "Scale_Factor", 1);
    packing packed = packing_scaled(1 / factor);
    double *missing = NEW(b, double, 1);
    *missing = attribute_number_or(dataset, "Data_Ignore_Value", NAN);
    packed.missing = missing;
    packed.missing_count = !isnan(*missing);
    if (factor != 1 && b->settings->apply_scaling)
        add_note(b, "The values of %s are divided by its Scale_Factor", dataset->name);
    return packed;
}

/* After the projection's name: a pixel, counted from 1, its upper left corner, and its size. */
static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    (void)field;
    const node *info = node_find(holder, MAP_INFO);
    hblock_attribute stored = {0};
    if (info && info->kind == NODE_DATASET && node_values(info) == 1)
        TRY(read_small(b, info, &stored));
    const char *text = attribute_text(&stored);
    double numbers[6];
    int count = 0;
    while (text && count < 6 && (text = strchr(text, ','))) {
        text++;
        const char *item = copy_text(b, text, strcspn(text, ","));
        if (!attribute_numbers(&(hblock_attribute){"", HBLOCK_TEXT, 1, .values = &item},
                               &numbers[count], 1))
            break;
        count++;
    }
    for (int a = 0; count == 6 && a < 2; a++) {
        const double spacing = a ? -numbers[5] : numbers[4];
        learn(found, (meaning){ORIGIN, a}, "Map_Info", numbers[2 + a] - (numbers[a] - 1) * spacing);
        learn(found, (meaning){SPACING, a}, "Map_Info", spacing);
    }
    return HBLOCK_OK;
}

static const node *coordinates_of(builder *b, const stored_field *field, int axis)
{
    (void)b;
    const node *bands =
        node_find(first_block(field)->dataset->parent, "Metadata/Spectral_Data/Wavelength");
    return axis == 2 && bands && bands->axis_count == 1 && bands->element.parts == 1 ? bands : NULL;
}

const dialect neon_dialect = {"NEON",
                              .recognises = recognises,
                              .centering_of = centering_of,
                              .packing_of = packing_of,
                              .learn_extents = learn_extents,
                              .coordinates_of = coordinates_of,
                              .axes_of = axes_of};

/* ODIM, for weather radars: groups named what and where describe the images beside and below them.
 * The rows of a map go south, and those of a scan are rays that go clockwise from north. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain_geometry.h"

#include <math.h>
#include <stdlib.h>

static bool recognises(const node *root)
{
    return node_attribute(node_child(root, "what"), "object") && node_child(root, "dataset1");
}

static double nearest(const node *dataset, const char *group, const char *name, double absent)
{
    for (const node *above = dataset->parent; above; above = above->parent)
        if (node_attribute(node_child(above, group), name))
            return attribute_number_or(node_child(above, group), name, absent);
    return absent;
}

static centering_kind centering_of(const node *root, const node *dataset)
{
    (void)root, (void)dataset;
    return CENTERING_CELLS;
}

static packing packing_of(builder *b, const node *dataset)
{
    packing packed = packing_scaled(nearest(dataset, "what", "gain", 1));
    packed.offset = nearest(dataset, "what", "offset", 0);
    double *missing = NEW(b, double, 2);
    for (int i = 0; i < 2; i++) {
        const double mark = nearest(dataset, "what", i ? "undetect" : "nodata", NAN);
        if (!isnan(mark))
            missing[packed.missing_count++] =
                dataset->element.type == HBLOCK_FLOAT32 ? (float)mark : mark;
    }
    qsort(missing, (size_t)packed.missing_count, sizeof *missing, compare_reals);
    packed.missing = missing;
    if (!packing_is_trivial(&packed) && b->settings->apply_scaling)
        add_note(b, "The values have their gain and offset, and nodata and undetect are missing");
    return packed;
}

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    if (holder->kind != NODE_DATASET || holder->axis_count != 2)
        return HBLOCK_OK;
    const double rows = (double)field->size[1], bin = nearest(holder, "where", "rscale", 0),
                 width = nearest(holder, "where", "xscale", 0),
                 height = nearest(holder, "where", "yscale", 0);
    if (bin > 0) {
        learn(found, (meaning){ORIGIN, 0}, "rstart", 1000 * nearest(holder, "where", "rstart", 0));
        learn(found, (meaning){SPACING, 0}, "rscale", bin);
        learn(found, (meaning){SPACING, 1}, "360 degrees", 360 / rows);
        add_note(b, "A radar's scan is shown with the range on x, and the azimuth on y");
    } else if (width > 0 && height > 0) {
        const double left = nearest(holder, "where", "UL_x", NAN),
                     top = nearest(holder, "where", "UL_y", NAN);
        if (!isnan(left))
            learn(found, (meaning){ORIGIN, 0}, "UL_x", left);
        learn(found, (meaning){ORIGIN, 1}, isnan(top) ? "a lower edge of 0" : "UL_y",
              isnan(top) ? rows * height : top);
        learn(found, (meaning){SPACING, 0}, "xscale", width);
        learn(found, (meaning){SPACING, 1}, "yscale", -height);
    }
    return HBLOCK_OK;
}

const dialect odim_dialect = {"ODIM", .recognises = recognises, .centering_of = centering_of,
                              .packing_of = packing_of, .learn_extents = learn_extents};

/* BigDataViewer: /t00000/s00/0/cells is a time point, a setup such as a channel or a tile, and the
 * finest resolution. An XML file of the same name places each of these views. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/placement.h"
#include "catalog/words.h"
#include "store/view_registrations.h"

#include <math.h>

static bool recognises(const node *root)
{
    for (size_t i = 0; i < root->children.count; i++)
        if (node_child(root->children.items[i], "resolutions") &&
            node_child(root->children.items[i], "subdivisions"))
            return true;
    return false;
}

static const char *view_key(builder *b, double timepoint, double setup)
{
    return text_of(b, "%.17g %.17g", timepoint, setup);
}

/* Even the finest level may be coarser than the voxels that the view places, by these factors. */
static void place_view(const view_registration *view, const double factors[3], geometry *placed)
{
    for (int a = 0; a < 3; a++) {
        const double length =
            hypot(hypot(view->affine[0][a], view->affine[1][a]), view->affine[2][a]);
        double origin = view->affine[a][3];
        for (int along = 0; along < 3; along++)
            origin += view->affine[a][along] * (factors[along] - 1) / 2;
        placed->axes[a] = (axis_geometry){origin, length * factors[a], .is_stated = true};
        for (int row = 0; isnormal(length) && row < 3; row++)
            placed->direction[3 * row + a] = view->affine[row][a] / length;
    }
}

/* Unless a setup names its type, it keeps unsigned values in signed integers. */
static packing packing_of(const node *dataset, const node *setup)
{
    packing packed = packing_scaled(1);
    const char *type = attribute_text(node_attribute(setup, "dataType"));
    if (dataset->element.type == HBLOCK_INT16 && !(type && word_in(word_of(type), "int16")))
        packed.wrap = 65536;
    return packed;
}

static hblock_status add_view(builder *b, const node *group, const table *views, step *moment)
{
    const node *dataset = node_find(group, "0/cells");
    const char *reason = !dataset ? "it has no 0/cells"
                         : dataset->axis_count != 3 && dataset->kind == NODE_DATASET
                             ? "its cells are not 3D"
                             : why_no_field(b, dataset);
    if (reason) {
        add_warning(b, "Left out %s: %s", group->path, reason);
        return HBLOCK_OK;
    }
    if (group->children.count > 1)
        add_note(b, "Left out the coarser resolution levels; see Stride");
    stored_field *field = new_field(b, text_of(b, "/%s/cells", group->name));
    add_component(b, field, dataset, "zyx",
                  packing_of(dataset, node_child(b->file->root, group->name)));
    name_number setup;
    const view_registration *view =
        last_number(group->name, &setup)
            ? table_find(views, view_key(b, moment->number, setup.value))
            : NULL;
    const node *resolutions = node_find(b->file->root, text_of(b, "%s/resolutions", group->name));
    number_list factors = {0};
    if (view && resolutions && resolutions->kind == NODE_DATASET)
        TRY(read_list(b, resolutions, &factors));
    if (view)
        place_view(view, factors.count >= 3 ? factors.values : (double[]){1, 1, 1},
                   &field->geometry);
    else if (!b->settings->override_geometry)
        add_note(b, "Guessed geometry: the axes count samples, since no XML file of the same name "
                    "beside this one places them");
    TRY(finish_placement(b, field));
    return add_field(b, moment, field, 0);
}

static hblock_status interpret(builder *b)
{
    hblock_attribute stored;
    TRY(read_view_registrations(b->file, &stored, b->error));
    const view_registration *listed = stored.values;
    table views = {0};
    for (size_t i = 0; i < stored.count * sizeof(double) / sizeof *listed; i++)
        *slot_in(b, &views, view_key(b, listed[i].timepoint, listed[i].setup)) = (void *)&listed[i];
    const node *root = b->file->root;
    for (size_t t = 0; t < root->children.count; t++) {
        const node *point = root->children.items[t];
        name_number number;
        if (point->name[0] != 't' || !last_number(point->name, &number) || number.start != 1)
            continue;
        step *moment = add_step(b);
        moment->has_number = true;
        moment->number = number.value;
        for (size_t s = 0; s < point->children.count; s++)
            TRY(add_view(b, point->children.items[s], &views, moment));
    }
    return HBLOCK_OK;
}

const dialect bdv_dialect = {"BigDataViewer", .recognises = recognises, .interpret = interpret};

/* WRF: the attributes DX and DY are the spacing of the mass points. A staggered axis starts half a
 * cell before them, and a subgrid divides each cell. The geopotential PH + PHB gives the heights.
 */
#include "base/ascii.h"
#include "catalog/attributes.h"
#include "catalog/curves.h"
#include "catalog/dialect.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/plain_geometry.h"

static const char *const axis_names[] = {"west_east", "south_north"};

static bool recognises(const node *root)
{
    return node_child(root, axis_names[0]) && node_child(root, axis_names[1]) &&
           node_attribute(root, "DX");
}

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    for (int a = 0; holder->kind == NODE_DATASET && a < 2; a++) {
        const node *dimension = dimension_of(field, a);
        const char *name = a ? "DY" : "DX",
                   *ending = dimension ? strrchr(dimension->name, '_') : NULL;
        const double spacing = attribute_number_or(b->file->root, name, 0);
        if (!ending || !(spacing > 0))
            continue;
        /* A subgrid has the cells of one row more than there are mass points. */
        const double parts =
            strcmp(ending, "_subgrid") == 0
                ? (double)dimension->shape[0] /
                      (double)(node_child(b->file->root, axis_names[a])->shape[0] + 1)
                : 1;
        learn(found, (meaning){SPACING, a}, name, spacing / parts);
        if (strcmp(ending, "_stag") == 0)
            learn(found, (meaning){ORIGIN, a}, "its stagger", -spacing / 2);
    }
    return HBLOCK_OK;
}

static hblock_status place_heights(builder *b, stored_field *field)
{
    const node *dimension = dimension_of(field, 2);
    if (!dimension || !starts_alike(dimension->name, "bottom_top", strlen("bottom_top")))
        return HBLOCK_OK;
    curve *bent = changed_curve(b, field);
    bool is_whole = node_child(b->file->root, "PH") != NULL;
    bent->height = HEIGHT_GEOPOTENTIAL;
    TRY(cf_take_term(b, field, "PH", bent, TERM_Z, &is_whole));
    TRY(cf_take_term(b, field, "PHB", bent, TERM_BASE, &is_whole));
    if (is_whole)
        field->geometry.curve = bent;
    else
        add_note(b, "Left out the true heights, which need PH and PHB. z counts the levels");
    return HBLOCK_OK;
}

const dialect wrf_dialect = {"WRF", .recognises = recognises, .learn_extents = learn_extents,
                             .place_heights = place_heights};

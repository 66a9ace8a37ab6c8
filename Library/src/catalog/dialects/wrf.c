/* WRF: the attributes DX and DY are the spacing of the mass points. A staggered axis starts half a
 * cell before them, and a subgrid divides each cell. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/extents.h"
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

const dialect wrf_dialect = {.recognises = recognises, .learn_extents = learn_extents};

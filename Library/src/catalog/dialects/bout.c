/* BOUT++: BOUT.dmp.3.nc. Scalar variables give the number of tiles, their size, and the guard cells
 * that each has on both sides. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/lists.h"
#include "catalog/plain/plain.h"
#include "catalog/plain/plain_geometry.h"
#include "catalog/words.h"

#include <math.h>

#define METRICS "dx dy dz g11 g22 g33 g12 g13 g23 g1 g2 g3 j bxy zshift"

static bool recognises(const node *root)
{
    return node_child(root, "NXPE") && node_child(root, "MXSUB") && node_child(root, "MYSUB");
}

static hblock_status interpret(builder *b)
{
    const node *root = b->file->root;
    for (size_t i = 0; i < root->children.count; i++) {
        const node *dataset = root->children.items[i];
        if (dataset->axis_count == 2 && word_in(word_of(dataset->name), METRICS))
            mark_used(b, dataset);
    }
    return plain_interpret(b);
}

/* NaN unless the variable is one number, or an array that holds only one. */
static hblock_status read_constant(builder *b, const char *name, double *value)
{
    const node *dataset = node_child(b->file->root, name);
    number_list list = {0};
    if (dataset && dataset->kind == NODE_DATASET && node_values(dataset) == 1)
        TRY(read_list(b, dataset, &list));
    else if (dataset && !why_no_field(b, dataset) && dataset->axis_count <= 3 &&
             dataset->element.parts == 1)
        TRY(read_lattice(b, (stored_dataset){b->file, dataset}, -1, &list));
    *value = list.count ? list.values[0] : NAN;
    for (int64_t i = 1; i < list.count; i++)
        if (list.values[i] != list.values[0])
            *value = NAN;
    return HBLOCK_OK;
}

/* ZMIN and ZMAX are fractions of a turn, which the plain rules would take for the ends of z. */
static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    if (holder->kind != NODE_DATASET)
        return HBLOCK_OK;
    const bool has_dz = node_child(b->file->root, "dz") != NULL;
    double dz, least, most;
    TRY(read_constant(b, "dz", &dz));
    TRY(read_constant(b, "ZMIN", &least));
    TRY(read_constant(b, "ZMAX", &most));
    if (!has_dz)
        dz = 2 * M_PI * (most - least) / (double)(field->size[2] + 2 * field->skipped[2]);
    if (!(dz > 0) && isnan(least) && isnan(most))
        return HBLOCK_OK;
    learn(found, (meaning){ORIGIN, 2}, "an origin of 0", 0);
    learn(found, (meaning){SPACING, 2},
          !(dz > 0) ? "a spacing of 1"
          : has_dz  ? "dz"
                    : "ZMAX",
          dz > 0 ? dz : 1);
    return HBLOCK_OK;
}

static const char *time_name(const node *root)
{
    (void)root;
    return "tt";
}

/* Leaves `value` as it is if the file has no such index. */
static hblock_status read_index(builder *b, const char *name, int64_t *value)
{
    const node *dataset = node_child(b->file->root, name);
    hblock_attribute stored = {0};
    if (dataset && dataset->kind == NODE_DATASET && node_values(dataset) == 1)
        TRY(read_small(b, dataset, &stored));
    int64_t index;
    if (attribute_indices(&stored, &index, 1) && index < INT32_MAX)
        *value = index;
    return HBLOCK_OK;
}

static hblock_status place_tile(builder *b, stored_field *field)
{
    static const char *const names[2][4] = {{"NXPE", "MXSUB", "MXG", "PE_XIND"},
                                            {"NYPE", "MYSUB", "MYG", "PE_YIND"}};
    file_number number;
    int64_t rank = find_file_number(b->file->path, &number) ? number.value : 0, ranks = 1;
    TRY(read_index(b, "MYPE", &rank));
    tile_place tile = {0};
    for (int a = 0; a < 2; a++) {
        int64_t tiles = 0, width = 0, guards = 0;
        TRY(read_index(b, names[a][0], &tiles));
        TRY(read_index(b, names[a][1], &width));
        TRY(read_index(b, names[a][2], &guards));
        if (tiles == 0 || width == 0)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT, "its %s or %s is missing or 0", names[a][0],
                        names[a][1]);
        int64_t place = rank / ranks % tiles;
        TRY(read_index(b, names[a][3], &place));
        ranks *= tiles;
        /* A file that was collected from tiles keeps these variables, and a plane at one y has no
         * place among the others. */
        if (field->size[a] + 2 * field->skipped[a] != width + 2 * guards)
            return HBLOCK_OK;
        tile.first[a] = place * width - guards;
        tile.whole[a] = tiles * width;
        tile.guards_below[a] = tile.guards_above[a] = guards;
    }
    tile.set_size = ranks;
    field->tile = tile;
    return HBLOCK_OK;
}

const dialect bout_dialect = {"BOUT++",
                              .recognises = recognises,
                              .interpret = interpret,
                              .learn_extents = learn_extents,
                              .time_name = time_name,
                              .is_tile = recognises,
                              .place_tile = place_tile};

/* BOUT++: BOUT.dmp.3.nc. Scalar variables give the number of tiles, their size, and the guard cells
 * that each has on both sides. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/lists.h"

static bool recognises(const node *root)
{
    return node_child(root, "NXPE") && node_child(root, "MXSUB") && node_child(root, "MYSUB");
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

const dialect bout_dialect = {"BOUT++", .recognises = recognises, .time_name = time_name,
                              .is_tile = recognises, .place_tile = place_tile};

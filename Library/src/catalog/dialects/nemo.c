/* NEMO: name_0003.nc. Global attributes give the tile's place on x and y, from 1, and its halo. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"

static bool read_pair(const node *root, const char *name, int64_t pair[2])
{
    return attribute_indices(node_attribute(root, name), pair, 2);
}

/* A file that was joined from tiles may keep their attributes. */
static bool recognises(const node *root)
{
    int64_t files, whole[2], own[2];
    return attribute_indices(node_attribute(root, "DOMAIN_number_total"), &files, 1) && files > 1 &&
           read_pair(root, "DOMAIN_size_global", whole) &&
           read_pair(root, "DOMAIN_size_local", own) && (own[0] != whole[0] || own[1] != whole[1]);
}

static hblock_status place_tile(builder *b, stored_field *field)
{
    const node *root = b->file->root;
    int64_t whole[2] = {0}, own[2] = {0}, first[2], below[2] = {0}, above[2] = {0};
    read_pair(root, "DOMAIN_size_global", whole);
    read_pair(root, "DOMAIN_size_local", own);
    read_pair(root, "DOMAIN_halo_size_start", below);
    read_pair(root, "DOMAIN_halo_size_end", above);
    if (!read_pair(root, "DOMAIN_position_first", first) || first[0] < 1 || first[1] < 1 ||
        first[0] + own[0] - 1 > whole[0] || first[1] + own[1] - 1 > whole[1])
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "its DOMAIN_position_first does not lie in the domain");
    tile_place *tile = &field->tile;
    for (int a = 0; a < 2; a++) {
        if (field->lacks_axis[a])
            continue;
        if (field->size[a] + 2 * field->skipped[a] != own[a])
            return HBLOCK_OK;
        tile->first[a] = first[a] - 1;
        tile->whole[a] = whole[a];
        /* At the domain's edge, no neighbour has the halo's samples. */
        tile->guards_below[a] = first[a] > 1 ? below[a] : 0;
        tile->guards_above[a] = first[a] + own[a] - 1 < whole[a] ? above[a] : 0;
    }
    attribute_indices(node_attribute(root, "DOMAIN_number_total"), &tile->set_size, 1);
    return HBLOCK_OK;
}

const dialect nemo_dialect = {"NEMO", .recognises = recognises, .is_tile = recognises,
                              .place_tile = place_tile};

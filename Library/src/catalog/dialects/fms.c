/* FMS, as in MOM5 and MOM6: name.nc.0003. The coordinate variable of each axis that is cut has
 * domain_decomposition: the first and last index of the whole, and then of the tile, from 1. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"

static bool recognises(const node *root)
{
    int64_t files;
    if (!attribute_indices(node_attribute(root, "NumFilesInSet"), &files, 1) || files < 2)
        return false;
    for (size_t i = 0; i < root->children.count; i++)
        if (node_attribute(root->children.items[i], "domain_decomposition"))
            return true;
    return false;
}

static hblock_status place_tile(builder *b, stored_field *field)
{
    attribute_indices(node_attribute(b->file->root, "NumFilesInSet"), &field->tile.set_size, 1);
    for (int a = 0; a < 3; a++) {
        const hblock_attribute *stated =
            node_attribute(dimension_of(field, a), "domain_decomposition");
        int64_t ends[4];
        if (!stated)
            continue;
        if (!attribute_indices(stated, ends, 4) || ends[2] < ends[0] || ends[3] > ends[1] ||
            ends[3] - ends[2] + 1 != field->size[a] + 2 * field->skipped[a])
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "the domain_decomposition of %s does not fit it",
                        dimension_of(field, a)->name);
        field->tile.first[a] = ends[2] - ends[0];
        field->tile.whole[a] = ends[1] - ends[0] + 1;
    }
    return HBLOCK_OK;
}

const dialect fms_dialect = {"FMS", .recognises = recognises, .is_tile = recognises,
                             .place_tile = place_tile};

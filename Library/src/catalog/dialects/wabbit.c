/* WABBIT: one field at one time, as an array of blocks of points. Only the file's name, as in
 * ux_000010000000.h5, says which field it is. */
#include "catalog/dialect.h"

#include "catalog/refined/block_lists.h"

#include <ctype.h>

static bool recognises(const node *root)
{
    return node_attribute(node_child(root, "blocks"), "domain-size") &&
           node_child(root, "coords_origin");
}

static hblock_status interpret(builder *b)
{
    const node *blocks = node_child(b->file->root, "blocks");
    const char *name = strrchr(b->file->path, '/') + 1, *end = strrchr(name, '_');
    const char *key = end && end > name && isdigit((unsigned char)end[1])
                          ? text_of(b, "/%.*s", (int)(end - name), name)
                          : blocks->path;
    block_series series = {0};
    if (!why_no_field(b, blocks) && blocks->element.parts == 1)
        TRY(list_stacked_blocks(b, &series, blocks, key, ORIGIN_POINT, true));
    if (series.fields.count == 0)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is a WABBIT file, but coords_origin and coords_spacing do not have a row "
                    "for each of its blocks");
    return add_block_steps(b, &series);
}

const dialect wabbit_dialect = {"WABBIT", .recognises = recognises, .interpret = interpret};

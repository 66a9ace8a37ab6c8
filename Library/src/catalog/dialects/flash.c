/* FLASH 3 and 4: each variable has the shape (block, z, y, x). Blocks are placed by their corners,
 * which plot files round to float32. Those that finer ones cover are stored too. */
#include "catalog/dialect.h"

#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/refined/patches.h"
#include "catalog/words.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    int64_t count, cells[3];
    int axis_count;
    hblock_attribute corners, levels, kinds;
} block_table;

static bool recognises(const node *root)
{
    return node_child(root, "unknown names") && node_child(root, "bounding box") &&
           node_child(root, "refine level");
}

static double corner_of(const block_table *blocks, int64_t block, int axis, int end)
{
    return number_at(&blocks->corners, 2 * (block * blocks->axis_count + axis) + end);
}

static hblock_status span_domain(builder *b, const block_table *blocks, int a, hierarchy *levels)
{
    levels->lacks_axis[a] = a >= blocks->axis_count || blocks->cells[a] == 1;
    if (levels->lacks_axis[a])
        return HBLOCK_OK;
    double low = INFINITY, high = -INFINITY, coarsest = INFINITY, width = 0;
    for (int64_t i = 0; i < blocks->count; i++) {
        low = fmin(low, corner_of(blocks, i, a, 0));
        high = fmax(high, corner_of(blocks, i, a, 1));
        if (number_at(&blocks->levels, i) < coarsest) {
            coarsest = number_at(&blocks->levels, i);
            width = corner_of(blocks, i, a, 1) - corner_of(blocks, i, a, 0);
        }
    }
    return span_axis(
        b, levels, a,
        round((high - low) / (width * pow(2, coarsest - 1))) * (double)blocks->cells[a], low, high);
}

static hblock_status add_block(builder *b, const block_table *blocks, int64_t block,
                               hierarchy *levels)
{
    TRY(halve_until(b, levels, number_at(&blocks->levels, block) - 1));
    const int level = (int)number_at(&blocks->levels, block) - 1;
    double lo[3] = {0}, hi[3] = {1, 1, 1};
    for (int a = 0; a < 3; a++) {
        const axis_geometry *axis = &levels->geometry.axes[a];
        const double cells = (double)blocks->cells[a],
                     width = axis->spacing * cells / (double)levels->scale[level][a];
        if (levels->lacks_axis[a])
            continue;
        const double place = (corner_of(blocks, block, a, 0) - axis->origin) / width;
        if (!(fabs(place - round(place)) < 0.25))
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "block %" PRId64 " does not lie on the lattice of its level", block);
        lo[a] = round(place) * cells;
        hi[a] = lo[a] + cells;
    }
    return add_patch(b, levels, level, block, lo, hi);
}

/* A 2D cylindrical run is (r, z), which is a flat plane as it stands. */
static coordinate_system find_system(const node *root, const hierarchy *levels)
{
    const char *name =
        attribute_text(node_attribute(node_child(root, "string scalars"), "geometry"));
    if (!name)
        name = attribute_text(
            node_attribute(node_child(root, "string runtime parameters"), "geometry"));
    const word kind = word_of(name ? name : "");
    coordinate_system found = word_in(kind, "cylindrical")
                                  ? system_of(HBLOCK_SYSTEM_CYLINDRICAL, (int[]){0, 2, 1})
                                  : system_of(word_in(kind, "polar") ? HBLOCK_SYSTEM_CYLINDRICAL
                                              : word_in(kind, "spherical") ? HBLOCK_SYSTEM_SPHERICAL
                                                                           : HBLOCK_SYSTEM_AUTO,
                                              NULL);
    found.has_degrees =
        found.kind && has_angles_in_degrees(&levels->geometry, &found, levels->size);
    return found;
}

static hblock_status read_blocks(builder *b, const node *variable, block_table *blocks,
                                 hierarchy **levels)
{
    const node *root = b->file->root, *corners = node_child(root, "bounding box");
    if (!variable || variable->axis_count != 4 || why_no_field(b, variable) ||
        corners->axis_count != 3 || corners->shape[1] < 1 || corners->shape[1] > 3)
        return FAIL(
            b->error, HBLOCK_ERROR_FORMAT,
            "it is a FLASH file, but its variables or its bounding boxes are missing or misshapen");
    *blocks = (block_table){variable->shape[0],
                            {variable->shape[3], variable->shape[2], variable->shape[1]},
                            .axis_count = (int)corners->shape[1]};
    if (attribute_number_or(node_child(root, "integer scalars"), "nxb", NAN) + 1 ==
        (double)blocks->cells[0])
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is a FLASH file whose values lie on the corners of cells, which is not "
                    "supported; write it with corners = .false.");
    TRY(new_hierarchy(b, blocks->count, levels));
    TRY(read_numbers(b, root, "bounding box", blocks->count * blocks->axis_count * 2,
                     &blocks->corners));
    TRY(read_numbers(b, root, "refine level", blocks->count, &blocks->levels));
    if (node_child(root, "node type"))
        TRY(read_numbers(b, root, "node type", blocks->count, &blocks->kinds));
    for (int a = 0; a < 3; a++)
        TRY(span_domain(b, blocks, a, *levels));
    for (int64_t i = 0; i < blocks->count; i++)
        if (blocks->kinds.count == 0 || number_at(&blocks->kinds, i) == 1)
            TRY(add_block(b, blocks, i, *levels));
    (*levels)->geometry.system = find_system(root, *levels);
    return find_leaves(b, *levels);
}

/* A name of under four letters may be padded in the dataset's name too. */
static const node *variable_named(builder *b, const char *name)
{
    const node *found = node_child(b->file->root, name);
    return found ? found : node_child(b->file->root, text_of(b, "%-4s", name));
}

static void add_variable(builder *b, const block_table *blocks, const hierarchy *levels,
                         const char *name, field_list *fields)
{
    stored_field *field = new_field(b, text_of(b, "/%s", name));
    if (add_stacked_component(b, field, levels, (level_source){.dataset = variable_named(b, name)},
                              0, blocks->count, blocks->cells))
        *APPEND(b, *fields) = field;
}

/* Scratch and face variables are in no list. */
static void add_unlisted(builder *b, const block_table *blocks, const hierarchy *levels,
                         hblock_texts names, field_list *fields)
{
    const node *root = b->file->root;
    table listed = {0};
    for (size_t i = 0; i < names.count; i++)
        *slot_in(b, &listed, names.items[i]) = b;
    for (size_t i = 0; i < root->children.count; i++) {
        const node *dataset = root->children.items[i];
        size_t length = strlen(dataset->name);
        while (length > 1 && dataset->name[length - 1] == ' ')
            length--;
        const char *name = copy_text(b, dataset->name, length);
        if (dataset->axis_count == 4 && dataset->shape[0] == blocks->count &&
            !table_find(&listed, name) && !table_find(&listed, dataset->name))
            add_variable(b, blocks, levels, name, fields);
    }
}

static hblock_status interpret(builder *b)
{
    const node *root = b->file->root, *listed = node_child(root, "unknown names");
    hblock_attribute stored_names = {0};
    if (listed->kind == NODE_DATASET && node_values(listed) <= MAX_OBJECTS)
        TRY(read_small(b, listed, &stored_names));
    const hblock_texts names = attribute_texts(&stored_names);
    block_table blocks;
    hierarchy *levels;
    TRY(read_blocks(b, names.count ? variable_named(b, names.items[0]) : NULL, &blocks, &levels));
    field_list fields = {0};
    for (size_t i = 0; i < names.count; i++)
        add_variable(b, &blocks, levels, names.items[i], &fields);
    add_unlisted(b, &blocks, levels, names, &fields);
    if (node_child(root, "tracer particles"))
        add_note(b, "Left out the tracer particles");
    const node *scalars = node_child(root, "real scalars");
    return add_refined_step(b, fields, attribute_number_or(scalars, "time", NAN),
                            scalars ? scalars->attributes : (hblock_attributes){0});
}

const dialect flash_dialect = {"FLASH", .recognises = recognises, .interpret = interpret};

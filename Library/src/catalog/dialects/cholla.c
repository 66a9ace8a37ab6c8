/* Cholla: 7.h5, or 7.h5.3 from each rank. Its values fill cells, with z fastest, and the root's
 * attributes place them. */
#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain.h"
#include "catalog/plain/plain_geometry.h"

static bool read_triple(const node *root, const char *name, int64_t triple[3])
{
    return attribute_indices(node_attribute(root, name), triple, 3);
}

static bool recognises(const node *root)
{
    return read_triple(root, "dims", (int64_t[3]){0}) &&
           (node_attribute(root, "cholla") || node_attribute(root, "dims_local") ||
            (node_attribute(root, "bounds") && node_attribute(root, "n_step")));
}

/* A projection has only the density and the temperature, and only on two planes. */
static bool holds_slices(const node *root)
{
    static const char *const marks[] = {"d_yz", "mx_xy", "mx_xz", "mx_yz", "E_xy", "E_xz", "E_yz"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (node_child(root, marks[i]))
            return true;
    return false;
}

/* A slice goes through the middle cell of the axis that it lacks. */
static int64_t sliced_cell(const node *root, int a)
{
    int64_t cells[3] = {0};
    read_triple(root, "dims", cells);
    return cells[a] / 2;
}

static bool is_rotated(const stored_field *field)
{
    const char *plane = strrchr(first_block(field)->dataset->name, '_');
    return plane && strcmp(plane, "_xzr") == 0;
}

/* A rank writes zeros for a slice that misses its cells. */
static bool misses_slice(const node *root, const stored_field *field)
{
    int64_t offset[3], cells[3];
    if (!holds_slices(root) || !read_triple(root, "offset", offset) ||
        !read_triple(root, "dims_local", cells))
        return false;
    for (int a = 0; a < 3; a++)
        if (field->lacks_axis[a] &&
            (sliced_cell(root, a) < offset[a] || sliced_cell(root, a) >= offset[a] + cells[a]))
            return true;
    return false;
}

static hblock_status interpret(builder *b)
{
    if (node_find(b->file->root, "domain/blockid_location_arr"))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is a repacked Cholla file, which is not supported; open the files that it "
                    "was made from");
    TRY(plain_interpret(b));
    for (step *moment = b->steps.items; moment < b->steps.items + b->steps.count; moment++) {
        size_t kept = 0;
        for (size_t i = 0; i < moment->fields.count; i++) {
            const stored_field *field = moment->fields.items[i].stored;
            if (!field->tile.set_size || !misses_slice(b->file->root, field))
                moment->fields.items[kept++] = moment->fields.items[i];
        }
        moment->is_idle = kept == 0 && moment->fields.count > 0;
        moment->fields.count = kept;
    }
    return HBLOCK_OK;
}

/* Slices and projections name their plane, as in d_xz. */
static const char *axes_of(builder *b, const node *dataset)
{
    (void)b;
    const char *plane = strrchr(dataset->name, '_');
    if (dataset->axis_count == 2)
        return plane && (strcmp(plane, "_xz") == 0 || strcmp(plane, "_yz") == 0) ? plane + 1 : "xy";
    return dataset->axis_count == 3 ? "xyz" : NULL;
}

static centering_kind centering_of(const node *root, const node *dataset)
{
    (void)root, (void)dataset;
    return CENTERING_CELLS;
}

/* A rotated projection is a picture of Lx by Lz, which is centred on 0. */
static void learn_picture(const node *root, const stored_field *field, extents *found)
{
    static const char *const sides[] = {"Lx", "Lz"};
    for (int a = 0; a < 2; a++) {
        const double pixels = (double)(field->size[a] + 2 * field->skipped[a]),
                     length = attribute_number_or(root, sides[a], pixels);
        learn(found, (meaning){SPACING, a}, sides[a], length / pixels);
        learn(found, (meaning){ORIGIN, a}, "its centre", -length / 2);
    }
    learn(found, (meaning){ORIGIN, 2}, "its centre", 0);
}

/* It answers for the dataset, and so before the plain rules take the root's dx. */
static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    const node *root = b->file->root;
    if (holder->kind != NODE_DATASET)
        return HBLOCK_OK;
    if (is_rotated(field))
        learn_picture(root, field, found);
    double corner[3], lengths[3], spacing[3] = {1, 1, 1};
    int64_t cells[3], offset[3] = {0};
    if (attribute_numbers(node_attribute(root, "bounds"), corner, 3) != 3 ||
        !read_triple(root, "dims", cells))
        return HBLOCK_OK;
    read_triple(root, "offset", offset);
    const bool has_spacing = attribute_numbers(node_attribute(root, "dx"), spacing, 3) == 3,
               has_lengths = attribute_numbers(node_attribute(root, "domain"), lengths, 3) == 3;
    for (int a = 0; a < 3; a++) {
        if (!has_spacing && has_lengths && cells[a] > 0)
            spacing[a] = lengths[a] / (double)cells[a];
        if (has_spacing || has_lengths)
            learn(found, (meaning){SPACING, a}, has_spacing ? "dx" : "domain", spacing[a]);
        const double first = !field->lacks_axis[a] ? (double)offset[a]
                             : holds_slices(root)  ? (double)sliced_cell(root, a) + 0.5
                                                   : 0;
        learn(found, (meaning){ORIGIN, a}, "bounds", corner[a] + first * spacing[a]);
    }
    return HBLOCK_OK;
}

static int64_t rank_count(const node *root)
{
    int64_t ranks[3];
    return read_triple(root, "nprocs", ranks) && ranks[0] + ranks[1] + ranks[2] < MAX_OBJECTS
               ? ranks[0] * ranks[1] * ranks[2]
               : 0;
}

static bool is_tile(const node *root)
{
    return rank_count(root) > 1 && read_triple(root, "offset", (int64_t[3]){0});
}

/* One layer of ranks holds a slice. All have a share of a projection, to be added up. */
static hblock_status place_tile(builder *b, stored_field *field)
{
    const node *root = b->file->root;
    int64_t ranks[3] = {0};
    read_triple(root, "nprocs", ranks);
    field->tile.set_size = rank_count(root);
    read_triple(root, "offset", field->tile.first);
    for (int a = 0; a < 3; a++) {
        if (ranks[a] < 2 || !(field->lacks_axis[a] || is_rotated(field)))
            continue;
        if (holds_slices(root) && read_triple(root, "dims_local", (int64_t[3]){0})) {
            field->tile.set_size /= ranks[a];
            field->tile.first[a] = 0;
        } else {
            set_problem(
                b, field,
                "it is one rank's share of a slice or projection, and these are not added up");
        }
    }
    return HBLOCK_OK;
}

const dialect cholla_dialect = {"Cholla",
                                .recognises = recognises,
                                .interpret = interpret,
                                .centering_of = centering_of,
                                .learn_extents = learn_extents,
                                .axes_of = axes_of,
                                .is_tile = is_tile,
                                .place_tile = place_tile};

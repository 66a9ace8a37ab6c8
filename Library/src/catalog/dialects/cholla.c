/* Cholla: 7.h5, or 7.h5.3 from each rank. Its values fill cells, with z fastest, and the root's
 * attributes place them. */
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

static hblock_status interpret(builder *b)
{
    if (node_find(b->file->root, "domain/blockid_location_arr"))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is a repacked Cholla file, which is not supported; open the files that it "
                    "was made from");
    return plain_interpret(b);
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

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    (void)b;
    double corner[3], lengths[3];
    int64_t cells[3], offset[3] = {0};
    if (holder->parent || attribute_numbers(node_attribute(holder, "bounds"), corner, 3) != 3 ||
        !read_triple(holder, "dims", cells))
        return HBLOCK_OK;
    read_triple(holder, "offset", offset);
    const bool has_lengths = attribute_numbers(node_attribute(holder, "domain"), lengths, 3) == 3;
    for (int a = 0; a < 3; a++) {
        if (has_lengths && cells[a] > 0)
            learn(found, (meaning){SPACING, a}, "domain", lengths[a] / (double)cells[a]);
        learn(found, (meaning){ORIGIN, a}, "bounds",
              corner[a] +
                  (field->lacks_axis[a] ? 0 : (double)offset[a] * found->value[SPACING][a]));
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

/* Every rank writes a slice or a projection, and they are meant to be added up. */
static hblock_status place_tile(builder *b, stored_field *field)
{
    int64_t ranks[3] = {0};
    read_triple(b->file->root, "nprocs", ranks);
    for (int a = 0; a < 3; a++)
        if (field->lacks_axis[a] && ranks[a] > 1)
            set_problem(
                b, field,
                "it is one rank's share of a slice or projection, and these are not added up");
    field->tile.set_size = rank_count(b->file->root);
    read_triple(b->file->root, "offset", field->tile.first);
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

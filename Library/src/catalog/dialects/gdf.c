/* yt's Grid Data Format. Tables give each grid's level, first cell and size, and its group in /data
 * has a dataset for each field. */
#include "catalog/dialect.h"

#include "base/box.h"
#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/refined/block_lists.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const node *parameters;
    double low[3], high[3], cells[3];
    hblock_attribute levels, firsts, sizes;
} layout;

static bool recognises(const node *root)
{
    return node_child(root, "gridded_data_format") && node_child(root, "grid_left_index");
}

static hblock_status read_layout(builder *b, layout *file)
{
    const node *root = b->file->root, *levels = node_child(root, "grid_level"),
               *stated = file->parameters = node_child(root, "simulation_parameters");
    if (attribute_numbers(node_attribute(stated, "domain_left_edge"), file->low, 3) != 3 ||
        attribute_numbers(node_attribute(stated, "domain_right_edge"), file->high, 3) != 3 ||
        attribute_numbers(node_attribute(stated, "domain_dimensions"), file->cells, 3) != 3)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is a GDF file, but its domain's edges or dimensions are not three numbers");
    if (attribute_number_or(stated, "geometry", 0) != 0)
        add_warning(b, "The file's geometry is not Cartesian, but its coordinates are shown as x, "
                       "y and z; see CoordinateSystem");
    const int64_t count = levels ? node_values(levels) : 0;
    TRY(read_numbers(b, root, "grid_level", count, &file->levels));
    TRY(read_numbers(b, root, "grid_left_index", 3 * count, &file->firsts));
    return read_numbers(b, root, "grid_dimensions", 3 * count, &file->sizes);
}

/* False unless the dataset has the grid's cells, with or without ghosts round them. */
static bool place_grid(const layout *file, int64_t grid, placed_block *block)
{
    const double scale = pow(attribute_number_or(file->parameters, "refine_by", 2),
                             number_at(&file->levels, grid)),
                 stated = attribute_number_or(file->parameters, "num_ghost_zones", 0);
    hblock_box own = block->stored.box;
    for (int a = 0; a < 3; a++) {
        const double size = number_at(&file->sizes, 3 * grid + a),
                     ghosts = ((double)own.hi[a] - size) / 2;
        if (!(size >= 1 && (ghosts == 0 || (ghosts == stated && ghosts >= 1))))
            return false;
        own.lo[a] += (int64_t)ghosts;
        own.hi[a] -= (int64_t)ghosts;
        block->spacing[a] =
            (file->high[a] - file->low[a]) / (file->cells[a] > 1 ? file->cells[a] * scale : 1);
        block->origin[a] =
            file->low[a] + number_at(&file->firsts, 3 * grid + a) * block->spacing[a];
    }
    block->stored = part_of_block(block->stored, own);
    block->stored.box = box_shift(own, (int64_t[]){-own.lo[0], -own.lo[1], -own.lo[2]});
    return true;
}

static hblock_status interpret(builder *b)
{
    layout file;
    TRY(read_layout(b, &file));
    const char *axes =
        attribute_number_or(file.parameters, "field_ordering", 0) == 1 ? "zyx" : "xyz";
    const double time = attribute_number_or(file.parameters, "current_time", NAN);
    block_series series = {0};
    for (int64_t grid = 0; grid < (int64_t)file.levels.count; grid++) {
        const char *path = text_of(b, "data/grid_%010" PRId64, grid);
        const node *group = node_find(b->file->root, path);
        if (!group)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT, "it is a GDF file, but it lacks %s", path);
        for (size_t i = 0; i < group->children.count; i++) {
            const node *dataset = group->children.items[i];
            const bool is_solid = !why_no_field(b, dataset) && dataset->axis_count == 3 &&
                                  dataset->element.parts == 1;
            placed_block block =
                is_solid ? whole_block(b, b->file, dataset, axes) : (placed_block){0};
            if (is_solid && place_grid(&file, grid, &block))
                list_block(b, &series, text_of(b, "/%s", dataset->name), time, NAN, ORIGIN_CORNER,
                           block);
            else
                add_warning(b, "Left out %s where it does not have a value for each cell of a grid",
                            dataset->name);
        }
    }
    return add_block_steps(b, &series);
}

const dialect gdf_dialect = {"GDF", .recognises = recognises, .interpret = interpret};

/* Parthenon: each dataset has the shape (block, [components], z, y, x), and the group Info says the
 * rest. Only blocks that are not refined further are stored. */
#include "catalog/dialect.h"

#include "base/ascii.h"
#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/refined/patches.h"

#include <math.h>

static bool recognises(const node *root)
{
    const node *info = node_child(root, "Info");
    return node_attribute(info, "NumMeshBlocks") && node_attribute(info, "OutputDatasetNames");
}

static hblock_status read_mesh(builder *b, const node *info, logical_mesh *mesh)
{
    double domain[3][3];
    int64_t ghosts = 0;
    if (!attribute_indices(node_attribute(info, "MeshBlockSize"), mesh->block_cells, 3) ||
        attribute_numbers(node_attribute(info, "RootGridSize"), mesh->root_cells, 3) != 3 ||
        attribute_numbers(node_attribute(info, "RootGridDomain"), (double *)domain, 9) != 9)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "its MeshBlockSize, RootGridSize or RootGridDomain is missing or too short");
    if (attribute_number_or(info, "IncludesGhost", 0) != 0)
        attribute_indices(node_attribute(info, "NGhost"), &ghosts, 1);
    for (int a = 0; a < 3; a++) {
        mesh->ghosts[a] = mesh->block_cells[a] > 1 ? ghosts : 0;
        mesh->block_cells[a] -= 2 * mesh->ghosts[a];
        mesh->low[a] = domain[a][0];
        mesh->high[a] = domain[a][1];
        mesh->is_stretched[a] = domain[a][2] != 1;
        mesh->faces[a] = node_find(b->file->root, text_of(b, "Locations/%c", axis_letter(a)));
    }
    mesh->system = attribute_text(node_attribute(info, "Coordinates"));
    return HBLOCK_OK;
}

/* How many components lie between the axis of the blocks and those of the cells. */
static int64_t count_components(const node *dataset)
{
    int64_t count = 1;
    for (int d = 1; dataset && d < dataset->axis_count - 3 && d < MAX_DATASET_AXES; d++)
        count = min64(count * clamp64(dataset->shape[d], 1, MAX_OBJECTS), MAX_OBJECTS);
    return count;
}

/* The components are fields of their own, since they are often unrelated, as density and energy
 * are. Three may be a vector, which takes their place unless it will be turned. */
static void add_dataset(builder *b, const hierarchy *levels, const logical_mesh *mesh,
                        const char *name, hblock_texts labels, field_list *fields)
{
    level_source source = {.dataset = node_find(b->file->root, name)};
    memcpy(source.ghosts, mesh->ghosts, sizeof source.ghosts);
    const char *place = attribute_text(node_attribute(source.dataset, "TopologicalLocation"));
    if (place && !is_alike(place, "Cell")) {
        add_warning(b, "Left out %s: its TopologicalLocation is %s, and only cells are read", name,
                    place);
        return;
    }
    const int64_t count = count_components(source.dataset),
                  blocks = node_values(node_child(b->file->root, "Levels"));
    const bool has_labels = count > 1 && count == (int64_t)labels.count;
    if (!has_labels && count > MAX_COMPONENTS) {
        add_warning(b, "Left out %s: it has more components than the limit of %d", name,
                    MAX_COMPONENTS);
        return;
    }
    const bool is_split = count == 3 ? levels->geometry.system.kind != 0 : has_labels;
    stored_field *whole = new_field(b, text_of(b, "/%s", name));
    for (int64_t c = 0; c < count; c++) {
        int64_t rest = c;
        for (int d = count > 1 ? (int)min64(source.dataset->axis_count, MAX_DATASET_AXES) - 4 : 0;
             d > 0; d--) {
            source.start[d] = rest % max64(source.dataset->shape[d], 1);
            rest /= max64(source.dataset->shape[d], 1);
        }
        stored_field *part = !is_split    ? whole
                             : has_labels ? new_field(b, text_of(b, "/%s", labels.items[c]))
                                          : new_field(b, text_of(b, "/%s_%d", name, (int)c));
        if (!add_stacked_component(b, part, levels, source, 0, blocks, mesh->block_cells))
            return;
        if (part->component_count == 1)
            *APPEND(b, *fields) = part;
    }
    if (is_split && count == 3)
        add_guessed_vector(b, whole->key, fields->items + fields->count - 3, fields);
}

static hblock_status interpret(builder *b)
{
    const node *info = node_child(b->file->root, "Info");
    logical_mesh mesh = {0};
    hierarchy *levels;
    TRY(read_mesh(b, info, &mesh));
    TRY(read_logical_blocks(b, &mesh, &levels));
    const hblock_texts datasets = attribute_texts(node_attribute(info, "OutputDatasetNames"));
    hblock_texts labels = attribute_texts(node_attribute(info, "ComponentNames"));
    const number_list counts = numbers_of(b, node_attribute(info, "NumComponents"));
    field_list fields = {0};
    for (size_t d = 0; d < datasets.count; d++) {
        const double stated = (int64_t)d < counts.count ? counts.values[d] : 0;
        const size_t own = stated >= 1 && stated <= (double)labels.count ? (size_t)stated : 0;
        add_dataset(b, levels, &mesh, datasets.items[d], (hblock_texts){labels.items, own},
                    &fields);
        if (own)
            labels = (hblock_texts){labels.items + own, labels.count - own};
    }
    if (node_child(b->file->root, "SparseInfo"))
        add_note(
            b,
            "Sparse fields are shown as they are stored, which is 0 in the blocks that lack them");
    return add_refined_step(b, fields, attribute_number_or(info, "Time", NAN), info->attributes);
}

const dialect parthenon_dialect = {"Parthenon", .recognises = recognises, .interpret = interpret};

/* Parthenon: each dataset has the shape (block, [components], z, y, x), and the group Info says the
 * rest. Only blocks that are not refined further are stored. */
#include "catalog/dialect.h"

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

/* A dataset of three components is a vector. Any other's components are fields of their own, since
 * they are often unrelated, as density and energy are. */
static void add_dataset(builder *b, const hierarchy *levels, const logical_mesh *mesh,
                        const char *name, hblock_texts labels, field_list *fields)
{
    level_source source = {.dataset = node_find(b->file->root, name)};
    memcpy(source.ghosts, mesh->ghosts, sizeof source.ghosts);
    const int64_t count =
        source.dataset && source.dataset->axis_count == 5 ? source.dataset->shape[1] : 1;
    const bool has_labels = count > 1 && count != 3 && count == (int64_t)labels.count;
    stored_field *field = NULL;
    for (; source.start[1] < clamp64(count, 1, MAX_COMPONENTS + 1); source.start[1]++) {
        if (!field || has_labels)
            field =
                new_field(b, text_of(b, "/%s", has_labels ? labels.items[source.start[1]] : name));
        if (!add_stacked_component(b, field, levels, source, 0, (int64_t)levels->patch_count,
                                   mesh->block_cells))
            return;
        if (field->component_count == 1)
            *APPEND(b, *fields) = field;
    }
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

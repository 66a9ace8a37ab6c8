/* Athena++: each dataset has the shape (variable, block, z, y, x), and the root's attributes name
 * the variables. Only blocks that are not refined further are stored. */
#include "catalog/dialect.h"

#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/refined/patches.h"

#include <math.h>

static bool recognises(const node *root)
{
    return node_attribute(root, "DatasetNames") &&
           ((node_attribute(root, "MeshBlockSize") && node_attribute(root, "RootGridSize")) ||
            (node_attribute(root, "VariableNames") && node_attribute(root, "NumVariables")));
}

/* Nothing says whether ghosts are stored, but the first block's faces then start before the domain.
 */
static hblock_status count_ghosts(builder *b, logical_mesh *mesh, int a)
{
    const node *faces = mesh->faces[a];
    number_list first = {0};
    if (faces && faces->kind == NODE_DATASET && faces->axis_count == 2 &&
        faces->element.parts == 1 && faces->shape[0] > 0 &&
        faces->shape[1] == mesh->block_cells[a] + 1 && faces->shape[1] <= MAX_LIST_LENGTH)
        TRY(read_first_row(b, faces, &first));
    int64_t *ghosts = &mesh->ghosts[a];
    while (first.values && 2 * *ghosts + 3 < first.count &&
           first.values[*ghosts] + first.values[*ghosts + 1] < 2 * mesh->low[a])
        ++*ghosts;
    mesh->block_cells[a] -= 2 * *ghosts;
    return HBLOCK_OK;
}

static hblock_status read_mesh(builder *b, logical_mesh *mesh)
{
    const node *root = b->file->root;
    if (!node_attribute(root, "MeshBlockSize"))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is an Athena++ file without its mesh; write it with mesh_data = true");
    bool is_whole =
        attribute_indices(node_attribute(root, "MeshBlockSize"), mesh->block_cells, 3) &&
        attribute_numbers(node_attribute(root, "RootGridSize"), mesh->root_cells, 3) == 3;
    for (int a = 0; is_whole && a < 3; a++) {
        double ends_and_ratio[3] = {0};
        is_whole = attribute_numbers(node_attribute(root, text_of(b, "RootGridX%d", a + 1)),
                                     ends_and_ratio, 3) == 3;
        mesh->low[a] = ends_and_ratio[0];
        mesh->high[a] = ends_and_ratio[1];
        mesh->is_stretched[a] = ends_and_ratio[2] != 1;
        mesh->faces[a] = node_child(root, text_of(b, "x%df", a + 1));
        TRY(count_ghosts(b, mesh, a));
    }
    mesh->system = attribute_text(node_attribute(root, "Coordinates"));
    return is_whole ? HBLOCK_OK
                    : FAIL(b->error, HBLOCK_ERROR_FORMAT,
                           "its MeshBlockSize, RootGridSize or RootGridX is not three numbers");
}

static hblock_status interpret(builder *b)
{
    const node *root = b->file->root;
    logical_mesh mesh = {0};
    hierarchy *levels;
    TRY(read_mesh(b, &mesh));
    TRY(read_logical_blocks(b, &mesh, &levels));
    const hblock_texts datasets = attribute_texts(node_attribute(root, "DatasetNames")),
                       names = attribute_texts(node_attribute(root, "VariableNames"));
    const number_list counts = numbers_of(b, node_attribute(root, "NumVariables"));
    const int64_t blocks = node_values(node_child(root, "Levels"));
    field_list fields = {0};
    size_t next = 0;
    for (size_t d = 0; d < datasets.count && (int64_t)d < counts.count; d++) {
        level_source source = {.dataset = node_child(root, datasets.items[d])};
        memcpy(source.ghosts, mesh.ghosts, sizeof source.ghosts);
        for (; (double)source.start[0] < counts.values[d] && next < names.count;
             source.start[0]++) {
            stored_field *field = new_field(b, text_of(b, "/%s", names.items[next++]));
            if (add_stacked_component(b, field, levels, source, 1, blocks, mesh.block_cells))
                *APPEND(b, fields) = field;
        }
    }
    if (next < names.count)
        add_warning(b, "Left out %s and the variables after it: NumVariables does not count them",
                    names.items[next]);
    return add_refined_step(b, fields, attribute_number_or(root, "Time", NAN),
                            (hblock_attributes){0});
}

const dialect athena_dialect = {"Athena++", .recognises = recognises, .interpret = interpret};

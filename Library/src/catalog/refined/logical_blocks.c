#include "catalog/refined/patches.h"

#include "catalog/lists.h"
#include "catalog/words.h"

/* A slice or a sum has one cell, wherever its blocks were. */
static bool is_cut_down(const logical_mesh *mesh, int a)
{
    return mesh->block_cells[a] == 1 && mesh->root_cells[a] > 1;
}

static bool has_faces(const logical_mesh *mesh, int a, int64_t blocks)
{
    const node *faces = mesh->faces[a];
    return faces && faces->kind == NODE_DATASET && faces->axis_count == 2 &&
           faces->element.parts == 1 && faces->shape[0] == blocks &&
           faces->shape[1] == mesh->block_cells[a] + 2 * mesh->ghosts[a] + 1;
}

static hblock_status span_root(builder *b, const logical_mesh *mesh, int a, int64_t blocks,
                               hierarchy *levels)
{
    number_list own = {0};
    if (is_cut_down(mesh, a) && has_faces(mesh, a, blocks))
        TRY(read_first_row(b, mesh->faces[a], &own));
    return span_axis(b, levels, a, is_cut_down(mesh, a) ? 1 : mesh->root_cells[a],
                     own.count ? own.values[0] : mesh->low[a],
                     own.count ? own.values[1] : mesh->high[a]);
}

static hblock_status stretch(builder *b, const logical_mesh *mesh, int a, hierarchy *levels)
{
    hblock_attribute stored = {0};
    if (has_faces(mesh, a, (int64_t)levels->patch_count))
        TRY(read_small(b, mesh->faces[a], &stored));
    if (stored.count == 0)
        return FAIL(
            b->error, HBLOCK_ERROR_FORMAT,
            "%c is stretched, but the blocks' faces are missing, do not fit, or are too many",
            axis_letter(a));
    double *faces;
    int64_t count;
    TRY(new_faces(b, levels, a, &faces, &count));
    for (const patch *own = levels->patches; own < levels->patches + levels->patch_count; own++) {
        const int64_t spread =
            levels->scale[levels->level_count - 1][a] / levels->scale[own->level][a];
        const int64_t first = own->entry * mesh->faces[a]->shape[1] + mesh->ghosts[a];
        for (int64_t i = 0; i <= mesh->block_cells[a]; i++)
            faces[(own->box.lo[a] + i) * spread] = number_at(&stored, first + i);
    }
    return take_faces(b, levels, a, faces);
}

hblock_status read_logical_blocks(builder *b, const logical_mesh *mesh, hierarchy **made)
{
    const node *level_list = node_child(b->file->root, "Levels");
    const int64_t blocks = level_list ? node_values(level_list) : 0;
    TRY(new_hierarchy(b, blocks, made));
    hierarchy *levels = *made;
    hblock_attribute level_of, places;
    TRY(read_numbers(b, b->file->root, "Levels", blocks, &level_of));
    TRY(read_numbers(b, b->file->root, "LogicalLocations", 3 * blocks, &places));
    for (int a = 0; a < 3; a++)
        TRY(span_root(b, mesh, a, blocks, levels));
    for (int64_t i = 0; i < blocks; i++) {
        TRY(halve_until(b, levels, number_at(&level_of, i)));
        double lo[3], hi[3];
        for (int a = 0; a < 3; a++) {
            lo[a] = levels->size[a] == 1
                        ? 0
                        : number_at(&places, 3 * i + a) * (double)mesh->block_cells[a];
            hi[a] = lo[a] + (double)mesh->block_cells[a];
        }
        TRY(add_patch(b, levels, (int)number_at(&level_of, i), i, lo, hi));
    }
    for (int a = 0; a < 3; a++)
        if (mesh->is_stretched[a] && levels->size[a] > 1)
            TRY(stretch(b, mesh, a, levels));
    const word name = word_of(mesh->system ? mesh->system : "cartesian");
    if (word_in(name, "cylindrical uniformcylindrical"))
        levels->geometry.system.kind = HBLOCK_SYSTEM_CYLINDRICAL;
    else if (word_in(name, "sphericalpolar uniformspherical schwarzschild kerrschild"))
        levels->geometry.system.kind = HBLOCK_SYSTEM_SPHERICAL;
    else if (!word_in(name, "cartesian uniformcartesian minkowski"))
        add_note(
            b, "Guessed geometry: the coordinates %s are shown as x, y and z; see CoordinateSystem",
            mesh->system);
    return find_leaves(b, levels);
}

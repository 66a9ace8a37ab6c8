#include "catalog/refined/patches.h"

#include "base/numbers.h"
#include "catalog/lists.h"
#include "catalog/words.h"

#include <stdlib.h>

static const struct {
    const char *names;
    hblock_system kind;
    int axes[3]; /* Of r, phi and z, or of r, theta and phi. */
    bool has_coordinate_basis;
} systems[] = {{"cartesian uniformcartesian minkowski", HBLOCK_SYSTEM_AUTO, {0, 1, 2}, false},
               {"cylindrical", HBLOCK_SYSTEM_CYLINDRICAL, {0, 1, 2}, false},
               {"uniformcylindrical", HBLOCK_SYSTEM_CYLINDRICAL, {0, 2, 1}, false},
               {"sphericalpolar uniformspherical", HBLOCK_SYSTEM_SPHERICAL, {0, 1, 2}, false},
               {"schwarzschild kerrschild", HBLOCK_SYSTEM_SPHERICAL, {0, 1, 2}, true}};

static void take_system(builder *b, const char *name, hierarchy *levels)
{
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        if (word_in(word_of(name), systems[i].names)) {
            levels->geometry.system = system_of(systems[i].kind, systems[i].axes);
            levels->has_coordinate_basis = systems[i].has_coordinate_basis;
            return;
        }
    }
    add_note(b,
             "Guessed geometry: the coordinates %s are shown as x, y and z; see CoordinateSystem",
             name);
}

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

/* The blocks of a slice lie in one layer on each level, and those of a sum in several. */
static bool is_summed(const logical_mesh *mesh, int a, const hblock_attribute *level_of,
                      const hblock_attribute *places)
{
    for (int64_t i = 1; is_cut_down(mesh, a) && i < (int64_t)level_of->count; i++)
        if (number_at(level_of, i) == number_at(level_of, i - 1) &&
            number_at(places, 3 * i + a) != number_at(places, 3 * (i - 1) + a))
            return true;
    return false;
}

static hblock_status span_root(builder *b, const logical_mesh *mesh, int a, bool is_slice,
                               int64_t blocks, hierarchy *levels)
{
    number_list own = {0};
    if (is_slice && has_faces(mesh, a, blocks))
        TRY(read_first_row(b, mesh->faces[a], &own));
    return span_axis(b, levels, a, is_cut_down(mesh, a) ? 1 : mesh->root_cells[a],
                     own.count ? own.values[0] : mesh->low[a],
                     own.count ? own.values[1] : mesh->high[a]);
}

static int by_column(const void *left, const void *right)
{
    const patch *a = left, *b = right;
    const int order = compare_on_curve(a->box.lo, b->box.lo);
    return order ? order : (a->entry > b->entry) - (a->entry < b->entry);
}

/* Each block holds only its own sum. The first of a column stays, and the others are its addends.
 */
static hblock_status fold_columns(builder *b, hierarchy *levels)
{
    if (levels->level_count > 1)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it holds sums along an axis of a refined mesh, as from x3_sum, and those of "
                    "different levels cannot be added up");
    patch *patches = levels->patches;
    const size_t count = levels->patch_count;
    qsort(patches, count, sizeof *patches, by_column);
    size_t height = 1;
    while (height < count && compare_on_curve(patches[height].box.lo, patches->box.lo) == 0)
        height++;
    int64_t *addends = NEW(b, int64_t, count);
    levels->addends = addends;
    levels->addend_count = (int64_t)height - 1;
    for (size_t i = 0; i < count; i++) {
        if (count % height || compare_on_curve(patches[i].box.lo, patches[i - i % height].box.lo))
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "it holds sums along an axis, but some columns lack blocks");
        if (i % height)
            *addends++ = patches[i].entry;
    }
    levels->patch_count = count / height;
    for (size_t i = 0; i < levels->patch_count; i++)
        patches[i] = patches[i * height];
    add_note(b, "Each block holds its own sum along an axis, and those of a column are added up");
    return HBLOCK_OK;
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
    bool has_sums = false;
    for (int a = 0; a < 3; a++) {
        const bool is_sum = is_summed(mesh, a, &level_of, &places);
        TRY(span_root(b, mesh, a, is_cut_down(mesh, a) && !is_sum, blocks, levels));
        has_sums |= is_sum;
    }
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
    if (has_sums)
        TRY(fold_columns(b, levels));
    if (has_sums && (mesh->ghosts[0] || mesh->ghosts[1] || mesh->ghosts[2]))
        add_warning(b, "The sums count the blocks' ghost cells too, so they are too large");
    take_system(b, mesh->system ? mesh->system : "cartesian", levels);
    return find_leaves(b, levels);
}

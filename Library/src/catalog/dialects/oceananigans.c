/* Oceananigans' JLD2: the group grid lists the centres and the faces of each axis. Where a field
 * lies is stored as a Julia type, so its size and its name have to tell. */
#include "catalog/dialect.h"
#include "catalog/lists.h"

/* For each axis, the centres and the faces, under the names that they have had. */
static const char *const lists[3][2][3] = {{{"xC", "xᶜᵃᵃ", "λᶜᵃᵃ"}, {"xF", "xᶠᵃᵃ", "λᶠᵃᵃ"}},
                                           {{"yC", "yᵃᶜᵃ", "φᵃᶜᵃ"}, {"yF", "yᵃᶠᵃ", "φᵃᶠᵃ"}},
                                           {{"zC", "zᵃᵃᶜ", "z/cᵃᵃᶜ"}, {"zF", "zᵃᵃᶠ", "z/cᵃᵃᶠ"}}};

static bool recognises(const node *root)
{
    return node_find(root, "timeseries/t") && node_find(root, "grid/Nx");
}

static const node *coordinates_of(builder *b, const stored_field *field, int axis)
{
    const node *grid = node_child(b->file->root, "grid");
    const char *name = first_block(field)->dataset->parent->name;
    hblock_attribute cells;
    if (field->size[axis] == 1 ||
        read_numbers(b, grid, text_of(b, "N%c", axis_letter(axis)), 1, &cells) != HBLOCK_OK)
        return NULL;
    const bool on_faces = field->components.items->shift[axis] == 0 &&
                          ((double)field->size[axis] == number_at(&cells, 0) + 1 ||
                           (*name == "uvw"[axis] && !name[1]));
    for (int i = 0; i < 3; i++) {
        const node *list = node_find(grid, lists[axis][on_faces][i]);
        if (list && list->axis_count == 1 && list->element.parts == 1)
            return list;
    }
    return NULL;
}

const dialect oceananigans_dialect = {"Oceananigans", .recognises = recognises,
                                      .coordinates_of = coordinates_of};

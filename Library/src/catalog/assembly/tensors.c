#include "catalog/assembly/tensors.h"

#include <string.h>

#include "base/ascii.h"

enum { ENTRIES = 6 };

static const char *const vtk_names[ENTRIES] = {"XX", "YY", "ZZ", "XY", "YZ", "XZ"};

/* The name's place in VTK's order, or -1. It must differ from `other` only in its last two letters.
 */
static int entry_of(const char *name, const char *other)
{
    const size_t length = strlen(name);
    if (length < 2 || strlen(other) != length || strncmp(name, other, length - 2) != 0)
        return -1;
    const char *axes = name + length - 2, swapped[] = {axes[1], axes[0], 0};
    for (int entry = 0; entry < ENTRIES; entry++)
        if (is_alike(axes, vtk_names[entry]) || is_alike(swapped, vtk_names[entry]))
            return entry;
    return -1;
}

/* False unless the components lie along an axis of their datasets. */
static bool take_one(builder *b, stored_component *taken, int component)
{
    const size_t count = taken->blocks.count;
    stored_block *blocks =
        memcpy(NEW(b, stored_block, count), taken->blocks.items, count * sizeof *blocks);
    for (stored_block *block = blocks; block < blocks + count; block++) {
        block_form *form = memcpy(NEW(b, block_form, 1), block->form, sizeof *form);
        const char *letter = strchr(form->axes, 'c');
        if (!letter || block->dataset->element.parts != 1)
            return false;
        block->start[letter - form->axes] += component * max64(form->step[letter - form->axes], 1);
        form->components = 1;
        block->form = form;
    }
    taken->blocks.items = blocks;
    taken->component_count = 1;
    return true;
}

void order_tensor(builder *b, stored_field *field)
{
    const char *const *names = field->component_names;
    if (!b->settings->is_picture || field->component_count != ENTRIES || !names ||
        names == vtk_names)
        return;
    stored_component *ordered = NEW(b, stored_component, ENTRIES);
    const char *const *name = names;
    for (size_t s = 0; s < field->components.count; s++) {
        const stored_component *own = &field->components.items[s];
        for (int c = 0; c < own->component_count; c++) {
            const int entry = entry_of(*name++, *names);
            if (entry < 0 || ordered[entry].component_count)
                return;
            ordered[entry] = *own;
            if (own->component_count > 1 && !take_one(b, &ordered[entry], c))
                return;
        }
    }
    field->components.items = ordered;
    field->components.count = ENTRIES;
    field->component_names = vtk_names;
}

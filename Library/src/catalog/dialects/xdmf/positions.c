/* The arrays that give the positions of a curved grid. */
#include "catalog/dialects/xdmf/xdmf.h"

#include <string.h>

#include "base/numbers.h"
#include "store/xdmf/xdmf_tree.h"

static stored_field *component_of(builder *b, const stored_field *all, int component)
{
    const stored_block *block = first_block(all);
    dataset_part taken = all_of(block->dataset);
    char axes[MAX_AXES];
    memcpy(axes, block->form->axes, sizeof axes);
    for (int d = 0; axes[d]; d++) {
        taken.start[d] =
            block->start[d] + (axes[d] == 'c' ? component * max64(block->form->step[d], 1) : 0);
        taken.step[d] = block->form->step[d];
        axes[d] = (char)(axes[d] == 'c' ? 'i' : axes[d]);
        taken.count[d] =
            axes[d] == 'i' ? 1 : all->size[axes[d] - 'x'] + 2 * all->skipped[axes[d] - 'x'];
    }
    stored_field *one = new_field(b, all->key);
    add_part(b, one, (stored_dataset){block->file, block->dataset}, &taken, axes,
             packing_scaled(1));
    return one;
}

/* The Geometry has an item for each coordinate, or one for all. */
const char *take_positions(builder *b, const node *element, const grid_shape *shape,
                           stored_field *terms[3])
{
    for (size_t i = 0; i < 3 && (i == 0 || xdmf_child(element, "DataItem", i)); i++) {
        stored_field *values = terms[i] = new_field(b, "/Geometry");
        const char *fault = add_item(b, xdmf_child(element, "DataItem", i), shape, false, values);
        const int count = values->component_count;
        if (fault || (xdmf_child(element, "DataItem", 1) ? count != 1 : count < 2 || count > 3))
            return fault ? fault
                         : "its Geometry does not have two or three coordinates for each point";
        for (int c = 0; count > 1 && c < count; c++)
            terms[c] = component_of(b, values, c);
    }
    return NULL;
}

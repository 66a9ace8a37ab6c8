/* UCLA ROMS: name.3.nc. The attribute `partition` holds the rank, the number of ranks, and the
 * first xi_rho and eta_rho, from 1. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/staggering.h"
#include "catalog/words.h"

static bool recognises(const node *root)
{
    int64_t partition[4];
    return attribute_indices(node_attribute(root, "partition"), partition, 4) && partition[1] > 1 &&
           partition[2] > 0 && partition[3] > 0;
}

/* It has as many faces as cells, so the plain rules cannot tell that they start below them. */
static void collocate_later_tile(builder *b, stored_field *field, int axis)
{
    stored_block *block = NEW(b, stored_block, 1);
    *block = *first_block(field);
    block->box.lo[axis]--;
    block->box.hi[axis]--;
    field->components.items->blocks = list_blocks(b, block, 1);
    move_to_centres(field, axis, field->size[axis], -0.5);
}

static hblock_status place_tile(builder *b, stored_field *field)
{
    int64_t partition[4] = {0};
    attribute_indices(node_attribute(b->file->root, "partition"), partition, 4);
    field->tile.set_size = partition[1];
    for (int a = 0; a < 2; a++) {
        const node *dimension = dimension_of(field, a);
        /* No face lies before the first cell, so later tiles count their faces from one lower. */
        const bool is_faces =
            dimension && word_in(word_of(dimension->name), "xiu etav xipsi etapsi");
        const int64_t first_cell = field->lacks_axis[a] ? 0 : partition[2 + a] - 1;
        const bool moves = is_faces && first_cell > 0 && b->settings->collocate;
        field->tile.first[a] = moves ? first_cell : max64(first_cell - is_faces, 0);
        if (moves)
            collocate_later_tile(b, field, a);
    }
    return HBLOCK_OK;
}

const dialect roms_dialect = {"ROMS", .recognises = recognises, .is_tile = recognises,
                              .place_tile = place_tile};

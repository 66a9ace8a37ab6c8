#include "read/piece/cut.h"

#include "base/numbers.h"
#include "decomp/balance.h"
#include "read/piece/request.h"
#include "read/read.h"

#include <inttypes.h>

#define MAX_PIECE_BLOCKS 32768

typedef struct {
    reading *shared;
    const sampled_field *guide;
    chunking chunks[3];
} chunk_search;

static hblock_status find_chunks(void *context, hblock_error *error)
{
    chunk_search *search = context;
    return look_at_chunks(search->shared, search->guide, search->chunks, error);
}

static hblock_status make_layout(hblock_layout_spec *spec, const hblock_piece_request *request,
                                 const chunking chunks[3], hblock_layout *cells,
                                 hblock_error *error)
{
    bool has_size = false;
    for (int a = 0; request->cyclic && a < 3; a++) {
        spec->block_size[a] = request->block_size[a];
        spec->rule[a] = request->block_size[a] ? HBLOCK_RULE_CYCLIC : HBLOCK_RULE_BALANCED;
        has_size |= request->block_size[a] != 0;
    }
    TRY(layout_init(cells, spec, chunks, error));
    if (request->cyclic && !has_size)
        layout_scatter(cells, chunks);
    const int64_t blocks = hblock_layout_block_count(cells, 0);
    if (blocks > MAX_PIECE_BLOCKS)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "a rank would get %" PRId64 " blocks, more than the limit of %d; choose a "
                    "larger BlockSize",
                    blocks, MAX_PIECE_BLOCKS);
    return HBLOCK_OK;
}

hblock_status cut_mesh(const hblock_comm *comm, reading *shared,
                       const hblock_piece_request *request, const selected_mesh *selected,
                       const sampled_field *guide, hblock_layout *cells, hblock_error *error)
{
    hblock_layout_spec spec = {.ranks = piece_count(comm, request)};
    for (int a = 0; a < 3; a++)
        spec.size[a] = selected->cells.axes[a].count;
    chunk_search search = {shared, .guide = guide};

    if (guide && (spec.ranks > 1 || request->cyclic))
        TRY(reading_turn(shared, comm, find_chunks, &search, error));
    return agree(comm, make_layout(&spec, request, search.chunks, cells, error), error);
}

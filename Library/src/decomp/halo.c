#include "decomp/halo.h"

#include "base/numbers.h"

#include <stdlib.h>

#define MAX_SAMPLE_BYTES 4096

struct hblock_halo {
    const hblock_comm *comm;
    exchange *exchange;
};

static hblock_status check_layout(const hblock_comm *comm, const hblock_layout *layout,
                                  hblock_error *error)
{
    if (!layout)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "no layout was given");
    if (layout_ranks(layout) != hblock_comm_size(comm))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the layout is for %d ranks, but there are %d",
                    layout_ranks(layout), hblock_comm_size(comm));
    return HBLOCK_OK;
}

hblock_status shape_of_arguments(const hblock_comm *comm, const hblock_layout *layout,
                                 const hblock_ghosts *ghosts, array_shape *shape,
                                 hblock_error *error)
{
    hblock_status status = check_layout(comm, layout, error);
    if (status == HBLOCK_OK)
        status = ghost_widths_of(layout, ghosts, &shape->widths, error);
    TRY(agree(comm, status, error));
    shape->layout = *layout;
    return comm_require_same(comm, layout_fingerprint(layout, &shape->widths),
                             "the ranks gave different layouts or ghosts", error);
}

hblock_status hblock_halo_create(const hblock_comm *comm, const hblock_layout *layout,
                                 const hblock_ghosts *ghosts, size_t sample_bytes,
                                 hblock_halo **halo, hblock_error *error)
{
    *halo = NULL;
    array_shape shape;
    TRY(shape_of_arguments(comm, layout, ghosts, &shape, error));
    TRY(comm_require_same(comm, sample_bytes, "the ranks gave different sample sizes", error));
    if (sample_bytes < 1 || sample_bytes > MAX_SAMPLE_BYTES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a sample has 1 to %d bytes, not %zu",
                    MAX_SAMPLE_BYTES, sample_bytes);

    const exchange_spec spec = exchange_in_place(&shape, sample_bytes, hblock_comm_rank(comm));
    hblock_halo *made = calloc(1, sizeof *made);
    const hblock_status status = agree(
        comm, made ? exchange_create(&spec, &made->exchange, error) : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK)
        made->comm = comm;
    else
        hblock_halo_destroy(&made);
    *halo = made;
    return status;
}

hblock_status hblock_halo_begin(hblock_halo *halo, void *const blocks[], hblock_error *error)
{
    return exchange_begin(halo->exchange, halo->comm, blocks, blocks, error);
}

hblock_status hblock_halo_end(hblock_halo *halo, hblock_error *error)
{
    return exchange_end(halo->exchange, error);
}

void hblock_halo_destroy(hblock_halo **halo)
{
    if (*halo)
        exchange_destroy(&(*halo)->exchange);
    free(*halo);
    *halo = NULL;
}

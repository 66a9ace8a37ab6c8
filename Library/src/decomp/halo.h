#ifndef HBLOCK_DECOMP_HALO_H
#define HBLOCK_DECOMP_HALO_H

#include "decomp/exchange.h"

/* Collective. Checks a caller's layout and ghosts, and that all ranks gave the same. */
hblock_status shape_of_arguments(const hblock_comm *comm, const hblock_layout *layout,
                                 const hblock_ghosts *ghosts, array_shape *shape,
                                 hblock_error *error);

#endif

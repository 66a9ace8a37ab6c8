/* Finding memory for a piece's arrays. */
#ifndef HBLOCK_READ_PIECE_HELD_BUFFERS_H
#define HBLOCK_READ_PIECE_HELD_BUFFERS_H

#include "read/piece/held.h"

/* Collective. Fails if the ranks of a machine need more than it has. */
hblock_status check_memory(const hblock_comm *comm, const held_values *next, bool is_curved,
                           hblock_error *error);
/* Takes over the buffers of `reused` where they serve, and then looks in the pool. */
hblock_status find_buffers(const held_values *next, const held_values *reused, buffer_pool *spares,
                           size_t oldest_spares, hblock_error *error);

#endif

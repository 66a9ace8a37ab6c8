/* Asking for the bytes of the step that will probably be shown next. */
#ifndef HBLOCK_READ_PIECE_LOOK_AHEAD_H
#define HBLOCK_READ_PIECE_LOOK_AHEAD_H

#include "read/piece/held.h"
#include "store/direct/read_ahead.h"

/* Collective. Starts to fetch what this rank would read of the held arrays at the selection's step,
 * unless that is over `most_bytes`. A failure only costs the gain. */
void look_ahead(read_ahead *ahead, const hblock_comm *comm, reading *shared,
                const hblock_file *file, const hblock_selection *selection, const held_values *held,
                int64_t most_bytes);

#endif

/* One box on its way to or from another rank. */
#ifndef HBLOCK_DECOMP_MESSAGE_H
#define HBLOCK_DECOMP_MESSAGE_H

#include "decomp/exchange.h"

#define PART_BYTES GIB

typedef struct {
    int peer;
    int64_t bytes;
    char *staging;
    bool is_packed;  /* In `staging`. Otherwise MPI works on the array itself. */
    bool can_switch; /* It has both the memory and the datatype. */
#ifdef HBLOCK_WITH_MPI
    MPI_Datatype type; /* Of the box within its array, unless it is contiguous or always packed. */
    bool has_type;
    MPI_Request *requests; /* One for each part that fits MPI's int. */
#endif
    const hblock_host *host; /* Without MPI: who moves it, and its ticket for each part. */
    int64_t *tickets;
} message;

static inline bool is_contiguous(box_memory part, int64_t bytes)
{
    int64_t widths = part.stride[0];
    for (int a = 0; a < 3; a++)
        widths += (part.box.hi[a] - part.box.lo[a] - 1) * part.stride[a];
    return widths == bytes;
}

/* `part` gives only the shape. A zeroed or half-made message can be freed. */
hblock_status message_init(message *made, int peer, box_memory part, move_method method,
                           hblock_error *error);
void message_free(message *doomed);
/* `data` is the box's first sample in its array; a packed message uses its own memory. */
hblock_status message_start(message *moving, const hblock_comm *comm, char *data, bool sending,
                            hblock_error *error);
hblock_status message_wait(message *moving, hblock_error *error);

#endif

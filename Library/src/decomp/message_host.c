/* A host moves only contiguous bytes, so any other box is packed. */
#include "decomp/message.h"

#include "base/numbers.h"
#include "base/transport.h"

#include <stdlib.h>

hblock_status message_init(message *made, int peer, box_memory part, move_method method,
                           hblock_error *error)
{
    made->peer = peer;
    made->bytes = hblock_box_volume(part.box) * part.stride[0];
    made->is_packed = method != MOVE_FASTEST || !is_contiguous(part, made->bytes);
    made->tickets = malloc((size_t)ceil_div(made->bytes, PART_BYTES) * sizeof *made->tickets);
    if (made->is_packed)
        made->staging = hblock_buffer_create((size_t)made->bytes);
    return made->tickets && (made->staging || !made->is_packed) ? HBLOCK_OK : FAIL_MEMORY(error);
}

void message_free(message *doomed)
{
    free(doomed->tickets);
    hblock_buffer_release(doomed->staging);
}

hblock_status message_start(message *moving, const hblock_comm *comm, char *data, bool sending,
                            hblock_error *error)
{
    const hblock_host *host = moving->host = &comm->host;
    char *start = moving->is_packed ? moving->staging : data;
    for (int64_t done = 0; done < moving->bytes; done += PART_BYTES)
        TRY(check_transport(host->start(host->context, sending, moving->peer, 0, start + done,
                                        (int)min64(moving->bytes - done, PART_BYTES),
                                        &moving->tickets[done / PART_BYTES]),
                            error));
    return HBLOCK_OK;
}

hblock_status message_wait(message *moving, hblock_error *error)
{
    const hblock_host *host = moving->host; /* NULL unless it is under way. */
    moving->host = NULL;
    for (int64_t i = 0; host && i < ceil_div(moving->bytes, PART_BYTES); i++)
        TRY(check_transport(host->wait(host->context, moving->tickets[i]), error));
    return HBLOCK_OK;
}

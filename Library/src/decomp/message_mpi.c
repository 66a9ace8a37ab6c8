#include "decomp/message.h"

#include "base/numbers.h"
#include "base/transport.h"

#include <stdlib.h>

/* A smaller part is not worth a datatype. For a larger, which is faster depends on the machine. */
#define TYPED_PART_BYTES (4 * KIB)

static int64_t row_bytes(box_memory part)
{
    return (part.box.hi[0] - part.box.lo[0]) * part.stride[0];
}

static int describe_box(message *made, box_memory part)
{
    MPI_Datatype plane;
    int code = MPI_Type_create_hvector((int)(part.box.hi[1] - part.box.lo[1]), (int)row_bytes(part),
                                       part.stride[1], MPI_BYTE, &plane);
    if (code != MPI_SUCCESS)
        return code;
    code = MPI_Type_create_hvector((int)(part.box.hi[2] - part.box.lo[2]), 1, part.stride[2], plane,
                                   &made->type);
    MPI_Type_free(&plane);
    made->has_type = code == MPI_SUCCESS;
    return made->has_type ? MPI_Type_commit(&made->type) : code;
}

hblock_status message_init(message *made, int peer, box_memory part, move_method method,
                           hblock_error *error)
{
    made->peer = peer;
    made->bytes = hblock_box_volume(part.box) * part.stride[0];
    const int64_t parts = ceil_div(made->bytes, PART_BYTES);
    made->requests = malloc((size_t)parts * sizeof(MPI_Request));
    if (!made->requests)
        return FAIL_MEMORY(error);
    for (int64_t i = 0; i < parts; i++)
        made->requests[i] = MPI_REQUEST_NULL;

    if (method == MOVE_FASTEST && is_contiguous(part, made->bytes))
        return HBLOCK_OK;
    if (method == MOVE_DATATYPE && parts == 1)
        return check_transport(describe_box(made, part), error);
    made->is_packed = true;
    if (!(made->staging = hblock_buffer_create((size_t)made->bytes)))
        return FAIL_MEMORY(error);
    made->can_switch = method == MOVE_FASTEST && parts == 1 && made->bytes >= TYPED_PART_BYTES;
    return made->can_switch ? check_transport(describe_box(made, part), error) : HBLOCK_OK;
}

void message_free(message *doomed)
{
    int finalized = 1; /* A reader can outlive MPI, which has then freed the type. */
    if (doomed->has_type && MPI_Finalized(&finalized) == MPI_SUCCESS && !finalized)
        MPI_Type_free(&doomed->type);
    free(doomed->requests);
    hblock_buffer_release(doomed->staging);
}

/* One tag will do: both sides post in the plan's order, and MPI messages do not overtake. */
hblock_status message_start(message *moving, const hblock_comm *comm, char *data, bool sending,
                            hblock_error *error)
{
    MPI_Request *request = moving->requests;
    const bool uses_type = moving->has_type && !moving->is_packed;
    MPI_Datatype type = uses_type ? moving->type : MPI_BYTE;
    for (int64_t done = 0; done < moving->bytes; done += PART_BYTES, request++) {
        char *start = (moving->is_packed ? moving->staging : data) + done;
        const int count = uses_type ? 1 : (int)min64(moving->bytes - done, PART_BYTES);
        TRY(check_transport(
            sending ? MPI_Isend(start, count, type, moving->peer, 0, comm->mpi, request)
                    : MPI_Irecv(start, count, type, moving->peer, 0, comm->mpi, request),
            error));
    }
    return HBLOCK_OK;
}

hblock_status message_wait(message *moving, hblock_error *error)
{
    for (int64_t i = 0; i < ceil_div(moving->bytes, PART_BYTES); i++)
        TRY(check_transport(MPI_Wait(&moving->requests[i], MPI_STATUS_IGNORE), error));
    return HBLOCK_OK;
}

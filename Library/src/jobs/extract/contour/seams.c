/*
 * Every rank knows which seams have surface, and so what it must send and receive. They are done in
 * rounds of bounded size. A piece that was not kept is read again, by the rank that has its brick.
 */
#include "jobs/extract/contour/zones.h"

#include "decomp/message.h"

#include <stdlib.h>

#define ROUND_BYTES (8 * MIB)

/* A piece in the message to or from one rank. */
typedef struct {
    zone_piece piece;
    int64_t brick, offset;
    int peer;
} parcel;

typedef struct {
    parcel *items;
    size_t count;
} parcels;

typedef struct {
    int64_t load; /* What it sends and receives, from all. */
    int64_t bytes[2];
    message messages[2];
} peer;

enum { IN, OUT };

typedef struct {
    zoning *zones;
    arena memory;
    peer *peers;
    parcels lists[2];
    char **arrived; /* Where each parcel that comes in will be. */
    size_t *firsts; /* Where each task starts in its list, and then the end. */
} seam_round;

static char *kept_piece(const zoning *zones, const parcel *wanted)
{
    char *const *kept = zones->kept[wanted->brick / zones->ranks];
    return kept ? kept[slot_of(zones, wanted->piece)] : NULL;
}

static bool add_parcel(seam_round *work, int way, parcel added, int64_t bytes)
{
    parcels *list = &work->lists[way];
    added.offset = work->peers[added.peer].bytes[way];
    work->peers[added.peer].bytes[way] += bytes;
    if (!(list->items = arena_grow(&work->memory, list->items, list->count, sizeof added)))
        return false;
    list->items[list->count++] = added;
    return true;
}

/* Takes seams from `zone` on, until some rank has enough. */
static hblock_status plan(seam_round *work, int64_t *zone, hblock_error *error)
{
    const zoning *zones = work->zones;
    const value_range *ranges = zones->job->kept->items;
    if (!(work->peers = ARENA_NEW(&work->memory, peer, (size_t)zones->ranks)))
        return FAIL_MEMORY(error);
    for (int64_t most = 0; most < ROUND_BYTES && *zone < zone_count(zones); ++*zone) {
        zone_piece piece;
        if (!holds_surface(zones->job, ranges[*zone]) || !piece_of_zone(zones, *zone, 0, &piece) ||
            is_inner(piece))
            continue;
        const int taker = (int)(brick_of(zones, piece) % zones->ranks);
        for (int64_t i = 0; piece_of_zone(zones, *zone, i, &piece); i++) {
            const int64_t bytes = piece_bytes(zones, piece), brick = brick_of(zones, piece);
            const int giver = (int)(brick % zones->ranks);
            if ((giver == zones->rank &&
                 !add_parcel(work, OUT, (parcel){piece, brick, .peer = taker}, bytes)) ||
                (taker == zones->rank &&
                 !add_parcel(work, IN, (parcel){piece, brick, .peer = giver}, bytes)))
                return FAIL_MEMORY(error);
            work->peers[giver].load += giver == taker ? 0 : bytes;
            work->peers[taker].load += bytes;
            most = max64(most, max64(work->peers[giver].load, work->peers[taker].load));
        }
    }
    return HBLOCK_OK;
}

/* What a rank gives itself is put where it arrives. */
static char *address_of(const seam_round *work, int way, const parcel *own)
{
    return work->peers[own->peer].messages[own->peer == work->zones->rank ? IN : way].staging +
           own->offset;
}

static int by_brick(const void *a, const void *b)
{
    const int64_t lead = ((const parcel *)a)->brick - ((const parcel *)b)->brick;
    return (lead > 0) - (lead < 0);
}

/* Only the parcels that must be read stay in the list of those that go out. */
static hblock_status pack_kept(seam_round *work, hblock_error *error)
{
    const zoning *zones = work->zones;
    parcels *in = &work->lists[IN], *out = &work->lists[OUT];
    for (int i = 0; i < 2 * zones->ranks; i++) {
        const int64_t bytes = work->peers[i / 2].bytes[i % 2];
        if (bytes && (i / 2 != zones->rank || i % 2 == IN))
            TRY(message_init(&work->peers[i / 2].messages[i % 2], i / 2,
                             box_memory_dense((hblock_box){.hi = {bytes, 1, 1}}, NULL, 1),
                             MOVE_PACKED, error));
    }
    work->arrived = ARENA_NEW(&work->memory, char *, in->count + 1);
    work->firsts = ARENA_NEW(&work->memory, size_t, in->count + out->count + 1);
    if (!work->arrived || !work->firsts)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < in->count; i++) {
        const parcel *own = &in->items[i];
        char *kept = own->peer == zones->rank ? kept_piece(zones, own) : NULL;
        work->arrived[i] = kept ? kept : address_of(work, IN, own);
    }
    size_t missing = 0;
    for (size_t i = 0; i < out->count; i++) {
        const parcel own = out->items[i];
        const char *kept = kept_piece(zones, &own);
        if (!kept)
            out->items[missing++] = own;
        else if (own.peer != zones->rank)
            memcpy(address_of(work, OUT, &own), kept, (size_t)piece_bytes(zones, own.piece));
    }
    if ((out->count = missing))
        qsort(out->items, missing, sizeof *out->items, by_brick);
    return HBLOCK_OK;
}

static hblock_status read_again(reading *reader, int thread, int64_t item, void *context,
                                hblock_error *error)
{
    const seam_round *work = context;
    const contour_job *job = work->zones->job;
    const parcel *list = work->lists[OUT].items;
    box_memory *read = job->workers[thread]->read;
    const hblock_box box = brick_box(&work->zones->all, list[work->firsts[item]].brick);
    TRY(read_contoured(job, reader, job->selected, box, read, error));
    TRY(read_others(job, reader, job->selected, box, read, error));
    for (size_t i = work->firsts[item]; i < work->firsts[item + 1]; i++)
        pack_piece(work->zones, list[i].piece, read, address_of(work, OUT, &list[i]));
    return HBLOCK_OK;
}

static hblock_status march_seam(reading *reader, int thread, int64_t item, void *context,
                                hblock_error *error)
{
    (void)reader;
    const seam_round *work = context;
    const size_t first = work->firsts[item];
    return march_zone(work->zones, work->zones->job->workers[thread],
                      zone_of(work->zones, work->lists[IN].items[first].piece),
                      work->arrived + first, error);
}

/* There is a task for each brick whose pieces go out, and for each zone whose pieces come in. */
static hblock_status run_tasks(seam_round *work, int way, brick_task *task, hblock_error *error)
{
    const parcels *list = &work->lists[way];
    int64_t count = 0, last = -1;
    for (size_t i = 0; i < list->count; i++) {
        const int64_t own =
            way == OUT ? list->items[i].brick : zone_of(work->zones, list->items[i].piece);
        if (own != last)
            work->firsts[count++] = i;
        last = own;
    }
    work->firsts[count] = list->count;
    return bricks_run(work->zones->job->shared, work->zones->job->threads, count, task, work,
                      error);
}

static hblock_status send_and_receive(seam_round *work, hblock_error *error)
{
    const zoning *zones = work->zones;
    for (int step = 0; step < 4; step++)
        for (int rank = 0, way = step % 2; rank < zones->ranks; rank++) {
            message *own = &work->peers[rank].messages[way];
            if (rank != zones->rank && work->peers[rank].bytes[way])
                TRY(step < 2 ? message_start(own, zones->job->shared->comm, NULL, way == OUT, error)
                             : message_wait(own, error));
        }
    return HBLOCK_OK;
}

static hblock_status do_round(seam_round *work, int64_t *zone, hblock_error *error)
{
    const hblock_comm *comm = work->zones->job->shared->comm;
    const hblock_status status = plan(work, zone, error);
    TRY(agree(comm, status == HBLOCK_OK ? pack_kept(work, error) : status, error));
    TRY(run_tasks(work, OUT, read_again, error));
    TRY(agree(comm, send_and_receive(work, error), error));
    return run_tasks(work, IN, march_seam, error);
}

hblock_status march_seams(zoning *zones, hblock_error *error)
{
    /* Progress would start again in each round. */
    hblock_read_options *options = &zones->job->shared->job.options;
    const hblock_read_options before = *options;
    options->progress = NULL;
    hblock_status status = HBLOCK_OK;
    for (int64_t zone = 0; status == HBLOCK_OK && zone < zone_count(zones);) {
        seam_round work = {.zones = zones};
        status = do_round(&work, &zone, error);
        for (int i = 0; work.peers && i < 2 * zones->ranks; i++)
            message_free(&work.peers[i / 2].messages[i % 2]);
        arena_free(&work.memory);
    }
    *options = before;
    return status;
}

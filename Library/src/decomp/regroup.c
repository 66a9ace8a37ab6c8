#include "decomp/regroup.h"

#include "base/collective.h"
#include "base/numbers.h"
#include "decomp/message.h"

typedef struct {
    int owner;
    int64_t largest, covered; /* Samples. */
    box_memory *place;        /* NULL unless this rank gets it. */
} chunk_state;

/* What goes to one peer, or comes from it. */
typedef struct {
    int64_t samples;
    message moved;
    char *next;
} shipment;

typedef struct {
    regrouping *work;
    int rank, ranks;
    int64_t most_boxes;
    hblock_box *boxes; /* Each rank has that many, with empty ones last. */
    chunk_state *chunks;
    shipment *sent, *received; /* By peer. */
} plan;

/* The part of a chunk that one box has. `own` is NULL if that is another rank's. */
typedef struct {
    hblock_box box;
    chunk_state *chunk;
    int holder;
    const box_memory *own;
} overlap;

typedef void overlap_visit(plan *p, const overlap *part);

/* All ranks go in the same order, so messages need no labels. */
static void visit_overlaps(plan *p, overlap_visit *visit)
{
    const int64_t *size = p->work->size, *chunk = p->work->chunk;
    for (int64_t i = 0; i < p->ranks * p->most_boxes; i++) {
        const hblock_box box = p->boxes[i];
        const int holder = (int)(i / p->most_boxes);
        int64_t first[3], counts[3];
        for (int a = 0; a < 3; a++) {
            first[a] = box.lo[a] / chunk[a];
            counts[a] = ceil_div(box.hi[a], chunk[a]) - first[a];
        }
        for (int64_t k = 0; k < counts[0] * counts[1] * counts[2]; k++) {
            const int64_t x = first[0] + k % counts[0], y = first[1] + k / counts[0] % counts[1],
                          z = first[2] + k / counts[0] / counts[1],
                          number =
                              (z * ceil_div(size[1], chunk[1]) + y) * ceil_div(size[0], chunk[0]) +
                              x;
            visit(p,
                  &(overlap){box_intersect(box, chunk_box(size, chunk, number)), &p->chunks[number],
                             holder, holder == p->rank ? &p->work->own[i % p->most_boxes] : NULL});
        }
    }
}

static void bid(plan *p, const overlap *part)
{
    const int64_t samples = hblock_box_volume(part->box);
    part->chunk->covered += samples;
    if (p->work->receiver) {
        part->chunk->owner = *p->work->receiver;
    } else if (samples > part->chunk->largest) {
        part->chunk->largest = samples;
        part->chunk->owner = part->holder;
    }
}

static void count(plan *p, const overlap *part)
{
    if (part->own && !part->chunk->place)
        p->sent[part->chunk->owner].samples += hblock_box_volume(part->box);
    if (!part->own && part->chunk->place)
        p->received[part->holder].samples += hblock_box_volume(part->box);
}

static box_memory next_in(const plan *p, shipment *load, hblock_box box)
{
    const box_memory place = box_memory_dense(box, load->next, p->work->sample_bytes);
    load->next += (size_t)hblock_box_volume(box) * p->work->sample_bytes;
    return place;
}

static void pack(plan *p, const overlap *part)
{
    if (part->own && !part->chunk->place)
        box_copy(box_memory_part(*part->own, part->box),
                 next_in(p, &p->sent[part->chunk->owner], part->box));
}

static void unpack(plan *p, const overlap *part)
{
    box_memory *place = part->chunk->place;
    if (!place)
        return;
    const box_memory from = part->own ? box_memory_part(*part->own, part->box)
                                      : next_in(p, &p->received[part->holder], part->box);
    if (part->chunk->largest == part->chunk->covered)
        *place = from;
    else
        box_copy(from, box_memory_part(*place, part->box));
}

static hblock_status share_boxes(plan *p, hblock_error *error)
{
    regrouping *work = p->work;
    double most = (double)work->own_count;
    TRY(comm_reduce(work->comm, HBLOCK_REDUCE_MAX, &most, 1, error));
    const size_t room = (size_t)(p->most_boxes = max64((int64_t)most, 1)), ranks = (size_t)p->ranks,
                 chunks = (size_t)count_chunks(work->size, work->chunk);
    hblock_box *own = ARENA_NEW(&work->memory, hblock_box, room);
    p->boxes = ARENA_NEW(&work->memory, hblock_box, room * ranks);
    p->chunks = ARENA_NEW(&work->memory, chunk_state, chunks);
    work->chunks = ARENA_NEW(&work->memory, box_memory, chunks);
    p->sent = ARENA_NEW(&work->memory, shipment, 2 * ranks);
    TRY(agree(work->comm,
              own && p->boxes && p->chunks && work->chunks && p->sent ? HBLOCK_OK
                                                                      : FAIL_MEMORY(error),
              error));
    p->received = p->sent + ranks;
    for (size_t i = 0; i < work->own_count; i++)
        own[i] = hblock_box_volume(work->own[i].box) ? work->own[i].box : (hblock_box){0};
    return comm_gather(work->comm, own, room * sizeof *own, p->boxes, error);
}

static hblock_status refuse_boxes(hblock_error *error)
{
    return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the blocks do not fill one box, or they overlap");
}

static hblock_status make_room(plan *p, hblock_error *error)
{
    regrouping *work = p->work;
    const int64_t chunks = count_chunks(work->size, work->chunk);
    size_t bytes = 0;
    for (int64_t i = 0; i < chunks; i++) {
        const chunk_state *chunk = &p->chunks[i];
        if (chunk->covered != hblock_box_volume(chunk_box(work->size, work->chunk, i)))
            return refuse_boxes(error);
        if (chunk->owner == p->rank && chunk->largest < chunk->covered)
            bytes += (size_t)chunk->covered * work->sample_bytes;
    }
    shipment room = {.next = work->buffer = hblock_buffer_create(bytes)};
    if (!room.next)
        return FAIL_MEMORY(error);
    for (int64_t i = 0; i < chunks; i++) {
        chunk_state *chunk = &p->chunks[i];
        if (chunk->owner == p->rank)
            chunk->place = &work->chunks[work->chunk_count++];
        if (chunk->place && chunk->largest < chunk->covered)
            *chunk->place = next_in(p, &room, chunk_box(work->size, work->chunk, i));
    }
    for (int64_t i = 0; i < p->ranks; i++)
        if (p->most_boxes == 1 && i != p->rank &&
            hblock_box_volume(box_intersect(p->boxes[i], p->boxes[p->rank])))
            return refuse_boxes(error);
    visit_overlaps(p, count);
    for (int i = 0; i < 2 * p->ranks; i++) {
        shipment *load = &p->sent[i];
        const hblock_box row = {.hi = {load->samples, 1, 1}};
        if (load->samples)
            TRY(message_init(&load->moved, i % p->ranks,
                             box_memory_dense(row, NULL, work->sample_bytes), MOVE_PACKED, error));
        load->next = load->moved.staging;
    }
    return HBLOCK_OK;
}

static hblock_status move(plan *p, hblock_error *error)
{
    visit_overlaps(p, pack);
    for (int i = 2 * p->ranks - 1; i >= 0; i--)
        if (p->sent[i].samples)
            TRY(message_start(&p->sent[i].moved, p->work->comm, NULL, i < p->ranks, error));
    for (int i = 0; i < 2 * p->ranks; i++)
        if (p->sent[i].samples)
            TRY(message_wait(&p->sent[i].moved, error));
    visit_overlaps(p, unpack);
    return HBLOCK_OK;
}

hblock_status regroup(regrouping *work, hblock_error *error)
{
    plan p = {work, hblock_comm_rank(work->comm), .ranks = hblock_comm_size(work->comm)};
    TRY(share_boxes(&p, error));
    visit_overlaps(&p, bid);
    hblock_status status = agree(work->comm, make_room(&p, error), error);
    if (status == HBLOCK_OK)
        status = agree(work->comm, move(&p, error), error);
    for (int i = 0; i < 2 * p.ranks; i++)
        message_free(&p.sent[i].moved);
    return status;
}

hblock_status next_regrouped(void *context, box_memory *part, hblock_error *error)
{
    (void)error;
    regrouping *work = context;
    *part = work->given < work->chunk_count ? work->chunks[work->given++] : (box_memory){0};
    return HBLOCK_OK;
}

void regrouping_free(regrouping *work)
{
    hblock_buffer_release(work->buffer);
    arena_free(&work->memory);
}

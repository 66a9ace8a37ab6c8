/*
 * 1. List the contacts with other ranks' blocks, in an order on which both ends agree.
 * 2. Send each neighbouring rank one message, with the cells as their holders have them.
 * 3. Paint each block's ghosts, from those messages and from this rank's own arrays.
 */
#include "read/refined/refined.h"

#include "base/comm.h"
#include "decomp/message.h"
#include "read/refined/refined.h"

#include <stdlib.h>

typedef struct {
    contact met;
    int peer;
    int64_t receiver_slot;
    char *data; /* In the peer's message. */
} parcel;

typedef struct {
    parcel *items;
    size_t count;
    message *messages; /* One for each peer. */
    size_t message_count;
} parcel_list;

struct ghost_exchange {
    const deal *dealt;
    int64_t widths[3];
    const sampled_field *field;
    const box_memory *arrays;
    hblock_error *error;
    arena memory;
    parcel_list sends, receives;
};

static parcel parcel_of(const deal *dealt, const contact *met, const stored_block *remote)
{
    return (parcel){*met, dealt->owners[remote - dealt->blocks.items],
                    dealt->slots[met->receiver - dealt->blocks.items], NULL};
}

static box_memory array_of(const ghost_exchange *run, const stored_block *own)
{
    return run->arrays[run->dealt->slots[own - run->dealt->blocks.items]];
}

static int by_peer_and_receiver(const void *left, const void *right)
{
    const parcel *a = left, *b = right;
    if (a->peer != b->peer)
        return a->peer - b->peer;
    return a->receiver_slot != b->receiver_slot ? (int)(a->receiver_slot - b->receiver_slot)
                                                : compare_contacts(&a->met, &b->met);
}

static hblock_status add_parcel(ghost_exchange *run, parcel_list *list, parcel added)
{
    if (added.peer == run->dealt->rank)
        return HBLOCK_OK;
    if (!(list->items = arena_grow(&run->memory, list->items, list->count, sizeof added)))
        return FAIL_MEMORY(run->error);
    list->items[list->count++] = added;
    return HBLOCK_OK;
}

static hblock_status add_send(const contact *met, void *context)
{
    ghost_exchange *run = context;
    return add_parcel(run, &run->sends, parcel_of(run->dealt, met, met->receiver));
}

static hblock_status add_receive(const contact *met, void *context)
{
    ghost_exchange *run = context;
    return add_parcel(run, &run->receives, parcel_of(run->dealt, met, met->holder));
}

static hblock_status make_messages(ghost_exchange *run, parcel_list *list, int ranks)
{
    const size_t bytes = sample_bytes(run->field);
    if (!(list->messages = ARENA_NEW(&run->memory, message, (size_t)ranks)))
        return FAIL_MEMORY(run->error);
    if (list->count)
        qsort(list->items, list->count, sizeof(parcel), by_peer_and_receiver);
    for (size_t first = 0, end = 0; first < list->count;) {
        hblock_box row = {.hi = {0, 1, 1}};
        for (; end < list->count && list->items[end].peer == list->items[first].peer; end++)
            row.hi[0] += hblock_box_volume(list->items[end].met.cells);
        message *made = &list->messages[list->message_count++];
        TRY(message_init(made, list->items[first].peer, box_memory_dense(row, NULL, bytes),
                         MOVE_PACKED, run->error));
        for (char *data = made->staging; first < end;
             data += bytes * (size_t)hblock_box_volume(list->items[first++].met.cells))
            list->items[first].data = data;
    }
    return HBLOCK_OK;
}

static hblock_status prepare(ghost_exchange *run, int ranks)
{
    for (int64_t slot = 0; ranks > 1 && slot < run->dealt->own_count; slot++) {
        TRY(visit_receivers(run->dealt, run->widths, run->dealt->own[slot], add_send, run));
        TRY(visit_holders(run->dealt, run->widths, run->dealt->own[slot], add_receive, run));
    }
    TRY(make_messages(run, &run->receives, ranks));
    return make_messages(run, &run->sends, ranks);
}

static hblock_status send_and_receive(ghost_exchange *run, const hblock_comm *comm)
{
    for (size_t i = 0; i < run->receives.message_count; i++)
        TRY(message_start(&run->receives.messages[i], comm, NULL, false, run->error));
    for (size_t i = 0; i < run->sends.count; i++) {
        const parcel *sent = &run->sends.items[i];
        box_copy(box_memory_part(array_of(run, sent->met.holder), sent->met.cells),
                 box_memory_dense(sent->met.cells, sent->data, sample_bytes(run->field)));
    }
    for (size_t i = 0; i < run->sends.message_count; i++)
        TRY(message_start(&run->sends.messages[i], comm, NULL, true, run->error));
    for (size_t i = 0; i < run->receives.message_count; i++)
        TRY(message_wait(&run->receives.messages[i], run->error));
    for (size_t i = 0; i < run->sends.message_count; i++)
        TRY(message_wait(&run->sends.messages[i], run->error));
    return HBLOCK_OK;
}

static bool covers_ghosts_in_part(const ghost_exchange *run, const contact *met)
{
    const int64_t(*scale)[3] = run->dealt->levels->scale;
    return !box_fits_scale(met->cells, scale[met->holder->level], scale[met->receiver->level]);
}

static hblock_status clear_shared_ghosts(const contact *met, void *context)
{
    if (covers_ghosts_in_part(context, met))
        box_zero(box_memory_part(array_of(context, met->receiver), met->ghosts));
    return HBLOCK_OK;
}

static box_memory cells_of(const ghost_exchange *run, const contact *met)
{
    const parcel key = parcel_of(run->dealt, met, met->holder);
    if (key.peer == run->dealt->rank)
        return box_memory_part(array_of(run, met->holder), met->cells);
    const parcel *found =
        bsearch(&key, run->receives.items, run->receives.count, sizeof key, by_peer_and_receiver);
    return box_memory_dense(met->cells, found->data, sample_bytes(run->field));
}

static hblock_status paint_ghosts(const contact *met, void *context)
{
    const ghost_exchange *run = context;
    const deal *dealt = run->dealt;
    stroke move = {cells_of(run, met), box_memory_part(array_of(run, met->receiver), met->ghosts),
                   dealt->levels->scale[met->holder->level],
                   dealt->levels->scale[met->receiver->level],
                   .adds = covers_ghosts_in_part(run, met)};
    if (met->holder->level == met->receiver->level) {
        box_copy(move.source, move.target);
        return HBLOCK_OK;
    }
    for (int a = 0; a < 3; a++)
        move.samples.axes[a] = (axis_sampling){
            .first = -met->laps[a] * dealt->selected[met->receiver->level].cells.axes[a].count,
            .step = 1};
    const stored_field *stored = run->field->at.stored;
    const cell_measure measure = {dealt->levels, run->field->mesh, &dealt->selected[0].cells};
    for (int c = 0; c < stored->component_count; c++) {
        paint(&measure, stored->type, &move);
        move.source.data += hblock_type_size(stored->type);
        move.target.data += hblock_type_size(stored->type);
    }
    return HBLOCK_OK;
}

hblock_status ghost_exchange_create(const deal *dealt, int ranks, const int64_t widths[3],
                                    const sampled_field *field, const box_memory arrays[],
                                    ghost_exchange **made, hblock_error *error)
{
    if (!(*made = malloc(sizeof **made)))
        return FAIL_MEMORY(error);
    **made =
        (ghost_exchange){dealt, {widths[0], widths[1], widths[2]}, field, arrays, .error = error};
    return prepare(*made, ranks);
}

hblock_status ghost_exchange_run(ghost_exchange *run, const hblock_comm *comm, int threads)
{
    TRY(send_and_receive(run, comm));
    const deal *dealt = run->dealt;
#pragma omp parallel for num_threads(threads) schedule(guided)
    for (int64_t slot = 0; slot < dealt->own_count; slot++) {
        if (dealt->levels->splits_cells)
            visit_holders(dealt, run->widths, dealt->own[slot], clear_shared_ghosts, run);
        visit_holders(dealt, run->widths, dealt->own[slot], paint_ghosts, run);
    }
    return HBLOCK_OK;
}

void ghost_exchange_destroy(ghost_exchange **doomed)
{
    ghost_exchange *run = *doomed;
    for (size_t i = 0; run && i < run->sends.message_count; i++)
        message_free(&run->sends.messages[i]);
    for (size_t i = 0; run && i < run->receives.message_count; i++)
        message_free(&run->receives.messages[i]);
    if (run)
        arena_free(&run->memory);
    free(run);
    *doomed = NULL;
}

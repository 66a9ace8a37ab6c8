#include "decomp/plan.h"

#include "base/box.h"
#include "base/numbers.h"

#include <stdlib.h>

#define MAX_TRANSFERS ((size_t)1 << 22)

typedef struct {
    const hblock_layout *held, *wanted;
    const ghost_widths *widths;
    int rank;
    bool sending;
    transfer_list *list;
    hblock_error *error;
} search;

static hblock_status append(const search *s, transfer found)
{
    transfer_list *list = s->list;
    if (list->count == MAX_TRANSFERS)
        return FAIL(
            s->error, HBLOCK_ERROR_ARGUMENT,
            "one rank would exchange more than %zu boxes; use larger blocks or fewer ghosts",
            MAX_TRANSFERS);
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity ? 2 * list->capacity : 32;
        transfer *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return FAIL_MEMORY(s->error);
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = found;
    return HBLOCK_OK;
}

/* `shift` takes the holder's indices to the receiver's. */
static hblock_status add_pair(const search *s, block_index holder, block_index receiver,
                              const int64_t shift[3])
{
    transfer found;
    found.to = box_intersect(box_shift(layout_block_box(s->held, holder, NULL), shift),
                             layout_block_box(s->wanted, receiver, s->widths));
    found.from = box_shift(found.to, (int64_t[]){-shift[0], -shift[1], -shift[2]});
    const int sender = layout_block_owner(s->held, holder, &found.from_slot);
    const int recipient = layout_block_owner(s->wanted, receiver, &found.to_slot);
    found.peer = s->sending ? recipient : sender;
    if (hblock_box_volume(found.to) == 0 || (!s->sending && sender == s->rank))
        return HBLOCK_OK;
    return append(s, found);
}

/* Pairs one of this rank's blocks with the blocks that `near` meets in one image of the domain. */
static hblock_status search_image(const search *s, block_index mine, hblock_box near,
                                  const int64_t image[3])
{
    const hblock_layout *others = s->sending ? s->wanted : s->held;
    const hblock_box domain = layout_domain(others);
    int64_t first[3], last[3], shift[3];
    for (int a = 0; a < 3; a++) {
        const int64_t offset = image[a] * domain.hi[a];
        first[a] = axis_find(&others->axes[a], near.lo[a] - offset);
        last[a] = axis_find(&others->axes[a], near.hi[a] - 1 - offset);
        shift[a] = s->sending ? -offset : offset;
    }
    for (int64_t z = first[2]; z <= last[2]; z++)
        for (int64_t y = first[1]; y <= last[1]; y++)
            for (int64_t x = first[0]; x <= last[0]; x++) {
                const block_index other = {{x, y, z}};
                TRY(s->sending ? add_pair(s, mine, other, shift) : add_pair(s, other, mine, shift));
            }
    return HBLOCK_OK;
}

static hblock_status search_block(const search *s, int64_t slot)
{
    const hblock_layout *own = s->sending ? s->held : s->wanted;
    const block_index mine = layout_block(own, s->rank, slot);
    hblock_box near = layout_block_box(own, mine, NULL);
    if (hblock_box_volume(near) == 0)
        return HBLOCK_OK;
    const hblock_box domain = layout_domain(own);
    int64_t first[3] = {0}, last[3] = {0};
    for (int a = 0; a < 3; a++) {
        near.lo[a] -= s->sending ? s->widths->above[a] : s->widths->below[a];
        near.hi[a] += s->sending ? s->widths->below[a] : s->widths->above[a];
        if (s->widths->boundary[a] == HBLOCK_BOUNDARY_PERIODIC) {
            first[a] = floor_div(near.lo[a], domain.hi[a]);
            last[a] = floor_div(near.hi[a] - 1, domain.hi[a]);
        }
    }
    for (int64_t z = first[2]; z <= last[2]; z++)
        for (int64_t y = first[1]; y <= last[1]; y++)
            for (int64_t x = first[0]; x <= last[0]; x++)
                TRY(search_image(s, mine, near, (int64_t[]){x, y, z}));
    return HBLOCK_OK;
}

/* A receiver's block gets each place once, so its number and the place identify a transfer. */
static int compare_transfers(const void *left, const void *right)
{
    const transfer *a = left, *b = right;
    const int64_t differences[] = {a->peer - b->peer, a->to_slot - b->to_slot,
                                   a->to.lo[2] - b->to.lo[2], a->to.lo[1] - b->to.lo[1],
                                   a->to.lo[0] - b->to.lo[0]};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static hblock_status list_transfers(const search *s)
{
    const int64_t blocks = hblock_layout_block_count(s->sending ? s->held : s->wanted, s->rank);
    for (int64_t slot = 0; slot < blocks; slot++)
        TRY(search_block(s, slot));
    if (s->list->count)
        qsort(s->list->items, s->list->count, sizeof(transfer), compare_transfers);
    return HBLOCK_OK;
}

hblock_status plan_init(plan *made, const hblock_layout *held, const hblock_layout *wanted,
                        const ghost_widths *widths, int rank, hblock_error *error)
{
    *made = (plan){0};
    hblock_status status =
        list_transfers(&(search){held, wanted, widths, rank, true, &made->sends, error});
    if (status == HBLOCK_OK)
        status =
            list_transfers(&(search){held, wanted, widths, rank, false, &made->receives, error});
    if (status != HBLOCK_OK)
        plan_free(made);
    return status;
}

void plan_free(plan *made)
{
    free(made->sends.items);
    free(made->receives.items);
    *made = (plan){0};
}

#include "read/refined/refined.h"

typedef struct {
    const deal *dealt;
    const int64_t *widths;
    contact next; /* It lacks the other block. */
    contact_visit *visit;
    void *context;
} contact_search;

hblock_box with_ghosts(hblock_box cells, const int64_t size[3], const bool wraps[3],
                       const int64_t widths[3])
{
    for (int a = 0; a < 3; a++) {
        cells.lo[a] = wraps[a] ? cells.lo[a] - widths[a] : max64(cells.lo[a] - widths[a], 0);
        cells.hi[a] = wraps[a] ? cells.hi[a] + widths[a] : min64(cells.hi[a] + widths[a], size[a]);
    }
    return cells;
}

static hblock_box ghosted(const contact_search *search, hblock_box cells, int level)
{
    const selected_mesh *selected = &search->dealt->selected[level];
    return with_ghosts(cells, all_samples(&selected->cells).hi, selected->wraps, search->widths);
}

static hblock_box moved(const contact_search *search, hblock_box box, int level, int sign)
{
    int64_t shift[3];
    for (int a = 0; a < 3; a++)
        shift[a] = sign * search->next.laps[a] * search->dealt->selected[level].cells.axes[a].count;
    return box_shift(box, shift);
}

static hblock_status try_block(const stored_block *other, void *context)
{
    const contact_search *search = context;
    contact found = search->next;
    *(found.holder ? &found.receiver : &found.holder) = other;
    if (found.holder == found.receiver && !found.laps[0] && !found.laps[1] && !found.laps[2])
        return HBLOCK_OK;
    const int from = found.holder->level, to = found.receiver->level;
    const int64_t(*scale)[3] = search->dealt->levels->scale;
    found.ghosts = box_intersect(
        ghosted(search, found.receiver->box, to),
        moved(search, box_at_scale(found.holder->box, scale[from], scale[to]), to, 1));
    if (hblock_box_volume(found.ghosts) == 0)
        return HBLOCK_OK;
    found.cells = box_intersect(found.holder->box, box_at_scale(moved(search, found.ghosts, to, -1),
                                                                scale[to], scale[from]));
    return search->visit(&found, search->context);
}

/* `known` is the search's holder or its receiver, whichever it has. */
static hblock_status search_level(contact_search *search, const stored_block *known, int level)
{
    const int64_t(*scale)[3] = search->dealt->levels->scale;
    const hblock_box near =
        known == search->next.holder
            ? moved(search,
                    ghosted(search, box_at_scale(known->box, scale[known->level], scale[level]),
                            level),
                    level, 1)
            : moved(search,
                    box_at_scale(ghosted(search, known->box, known->level), scale[known->level],
                                 scale[level]),
                    level, -1);
    return blocks_meeting(&search->dealt->blocks, level, near, try_block, search);
}

static hblock_status search_images(contact_search search, const stored_block *known)
{
    const bool *wraps = search.dealt->selected[0].wraps;
    int *laps = search.next.laps;
    for (laps[2] = -wraps[2]; laps[2] <= wraps[2]; laps[2]++)
        for (laps[1] = -wraps[1]; laps[1] <= wraps[1]; laps[1]++)
            for (laps[0] = -wraps[0]; laps[0] <= wraps[0]; laps[0]++)
                for (int level = 0; level < search.dealt->levels->level_count; level++)
                    TRY(search_level(&search, known, level));
    return HBLOCK_OK;
}

hblock_status visit_holders(const deal *dealt, const int64_t widths[3],
                            const stored_block *receiver, contact_visit *visit, void *context)
{
    return search_images((contact_search){dealt, widths, {.receiver = receiver}, visit, context},
                         receiver);
}

hblock_status visit_receivers(const deal *dealt, const int64_t widths[3],
                              const stored_block *holder, contact_visit *visit, void *context)
{
    return search_images((contact_search){dealt, widths, {.holder = holder}, visit, context},
                         holder);
}

int compare_contacts(const contact *a, const contact *b)
{
    for (int axis = 2; axis >= 0; axis--)
        if (a->laps[axis] != b->laps[axis])
            return a->laps[axis] - b->laps[axis];
    return (a->holder > b->holder) - (a->holder < b->holder);
}

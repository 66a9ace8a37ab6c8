/*
 * ExtractSubset takes each block by itself. One that only touches the subset gives a plane of
 * flat cells. With a sample rate it fills gaps between blocks with point values alone, and sees
 * a gap wherever two blocks end one sampled plane apart. So blocks end on every other such plane.
 */
#include "base/box.h"
#include "base/numbers.h"
#include "front/guards/guards.h"

/* One axis of the subset, cut into spans that no block divides. The last takes what is left. */
typedef struct {
    int64_t first, last, width, count;
} spans;

int64_t subset_span_width(const char *rates, int axis)
{
    int64_t rate[3] = {1, 1, 1};
    numbers_of_answer(rates, rate, 3);
    return max64(max64(rate[0], rate[1]), rate[2]) > 1 ? 2 * max64(rate[axis], 1) : 1;
}

static int64_t start_of(spans axis, int64_t span)
{
    return span < axis.count ? axis.first + span * axis.width : axis.last;
}

/* The span that starts nearest to a plane. */
static int64_t span_near(spans axis, int64_t plane)
{
    if (plane <= axis.first)
        return 0;
    const int64_t span = min64((plane - axis.first) / axis.width, axis.count - 1);
    return span +
           (2 * plane > start_of(axis, span) + start_of(axis, span + 1) || plane >= axis.last);
}

/* The first or last plane of spans that lies within a block, unless that holds the subset's end. */
static int64_t move_inward(spans axis, int64_t plane, int direction)
{
    if (plane <= axis.first || plane >= axis.last)
        return plane;
    const int64_t span = span_near(axis, plane);
    return start_of(axis, span + direction * ((start_of(axis, span) - plane) * direction < 0));
}

static bool mark_again(const hblock_input_block *block, bool on_cells, hblock_box owned,
                       hblock_block_change *change)
{
    const hblock_box all = box_of_block(block, on_cells);
    const uint8_t *own = marks_of(block, on_cells);
    uint8_t *marks = change->marks[on_cells] = mark_ghosts(all, box_intersect(all, owned));
    for (int64_t i = marks && own ? hblock_box_volume(all) : 0; i-- > 0;)
        marks[i] |= own[i] & ~MARK_DUPLICATE;
    return marks != NULL;
}

bool fit_to_subset(const hblock_guard_request *request, const hblock_input_block *block,
                   const int whole[6], hblock_block_change *change)
{
    int64_t asked[6] = {0};
    numbers_of_answer(request->answers[1], asked, 6);
    hblock_box cells = owned_cells(block), points;
    for (int a = 0; a < 3; a++) {
        const int low = 2 * a, high = low + 1,
                  *known = request->is_composite ? whole : request->whole_extent;
        spans axis = {max64(asked[low], known[low]), min64(asked[high], known[high]),
                      subset_span_width(request->answers[0], a), 1};
        if (axis.first > axis.last)
            return true;
        axis.count = max64((axis.last - axis.first) / axis.width, 1);
        const int64_t from = cells.lo[a] <= whole[low] ? 0 : span_near(axis, cells.lo[a]),
                      to = cells.hi[a] >= whole[high] ? axis.count : span_near(axis, cells.hi[a]);
        change->is_emptied |= from >= to || cells.lo[a] >= cells.hi[a];
        points.lo[a] = cells.lo[a] = from > 0 ? start_of(axis, from) : whole[low];
        cells.hi[a] = to < axis.count ? start_of(axis, to) : max64(whole[high], whole[low] + 1);
        points.hi[a] = cells.hi[a] + 1;
        change->extent[low] = (int)move_inward(axis, block->shape->extent[low], 1);
        change->extent[high] = (int)move_inward(axis, block->shape->extent[high], -1);
    }
    if (change->is_emptied || subset_span_width(request->answers[0], 0) == 1)
        return true;
    change->is_cropped = true;
    return !marks_of(block, true) ||
           (mark_again(block, true, cells, change) && mark_again(block, false, points, change));
}

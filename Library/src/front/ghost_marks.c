#include "front/ghost_marks.h"

#include "base/box.h"
#include "base/numbers.h"
#include "base/types.h"

#include <string.h>

/* With AVX-512, even a memset of no bytes is slow on a page that has not been touched. */
static void mark_run(uint8_t *first, int mark, size_t count)
{
    if (count > 0)
        memset(first, mark, count);
}

static void mark_outside(uint8_t *row, hblock_box all, hblock_box inside, int mark)
{
    const size_t width = (size_t)(all.hi[0] - all.lo[0]);
    const size_t below = (size_t)(inside.lo[0] - all.lo[0]),
                 above = (size_t)(all.hi[0] - inside.hi[0]);
    for (int64_t z = all.lo[2]; z < all.hi[2]; z++)
        for (int64_t y = all.lo[1]; y < all.hi[1]; y++, row += width) {
            if (z < inside.lo[2] || z >= inside.hi[2] || y < inside.lo[1] || y >= inside.hi[1]) {
                mark_run(row, mark, width);
            } else {
                mark_run(row, mark, below);
                mark_run(row + width - above, mark, above);
            }
        }
}

/* The buffer starts zeroed, so pages that hold no ghost are never touched. */
uint8_t *mark_ghosts(hblock_box all, hblock_box owned)
{
    uint8_t *marks = hblock_buffer_create((size_t)hblock_box_volume(all));
    if (marks)
        mark_outside(marks, all, owned, MARK_DUPLICATE);
    return marks;
}

void mark_outer_ghosts(uint8_t marks[], hblock_box all, hblock_box domain)
{
    if (!box_contains(domain, all))
        mark_outside(marks, all, box_intersect(all, domain), MARK_DUPLICATE | MARK_REFINED_CELL);
}

void add_hidden_marks(uint8_t marks[], const uint8_t hidden[], uint8_t bit, int64_t samples)
{
    for (int64_t i = 0; hidden && i < samples; i++)
        marks[i] |= hidden[i] * bit;
}

void add_stored_marks(uint8_t marks[], hblock_type type, const void *stored, int64_t samples)
{
    enum { BATCH = 1024 };
    const ptrdiff_t size = (ptrdiff_t)hblock_type_size(type);
    for (int64_t first = 0; first < samples; first += BATCH) {
        double values[BATCH];
        const int64_t count = min64(BATCH, samples - first);
        load_doubles(type, (const char *)stored + first * size, size, count, values);
        for (int64_t i = 0; i < count; i++)
            marks[first + i] |= values[i] >= 0 && values[i] <= UINT8_MAX ? (uint8_t)values[i] : 0;
    }
}

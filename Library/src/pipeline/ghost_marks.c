#include "pipeline/ghost_marks.h"

#include "base/numbers.h"
#include "base/types.h"

#include <string.h>

/* The buffer starts zeroed, so pages that hold no ghost are never touched. */
uint8_t *mark_ghosts(hblock_box all, hblock_box owned)
{
    const size_t width = (size_t)(all.hi[0] - all.lo[0]);
    const size_t below = (size_t)(owned.lo[0] - all.lo[0]);
    const size_t above = (size_t)(all.hi[0] - owned.hi[0]);
    uint8_t *marks = hblock_buffer_create((size_t)hblock_box_volume(all)), *row = marks;
    for (int64_t z = all.lo[2]; marks && z < all.hi[2]; z++)
        for (int64_t y = all.lo[1]; y < all.hi[1]; y++, row += width) {
            if (z < owned.lo[2] || z >= owned.hi[2] || y < owned.lo[1] || y >= owned.hi[1]) {
                memset(row, MARK_DUPLICATE, width);
            } else {
                memset(row, MARK_DUPLICATE, below);
                memset(row + width - above, MARK_DUPLICATE, above);
            }
        }
    return marks;
}

bool holds_ghost_marks(const hblock_array_info *field)
{
    const char *slash = strrchr(field->name, '/');
    return field->components == 1 && strcmp(slash ? slash + 1 : field->name, GHOST_MARKS_NAME) == 0;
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

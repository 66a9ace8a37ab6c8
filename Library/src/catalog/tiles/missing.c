#include "catalog/tiles/tiles.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/box.h"

static int by_value(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

const char *missing_file(builder *b, const tile tiles[], size_t count, bool incomplete)
{
    const char *path = tile_path(&tiles->at);
    int64_t *numbers = NEW(b, int64_t, count), digits = INT64_MAX;
    file_number number;
    for (size_t i = count; i-- > 0;) {
        if (!differ_in_file_number(path, tile_path(&tiles[i].at)) ||
            !find_file_number(tile_path(&tiles[i].at), &number))
            return NULL;
        numbers[i] = number.value;
        digits = min64(digits, (int64_t)number.length);
    }
    qsort(numbers, count, sizeof *numbers, by_value);
    size_t next = 1;
    while (next < count && numbers[next] <= numbers[next - 1] + 1)
        next++;
    if (next == count && !incomplete && numbers[0] != 1)
        return NULL;
    const int64_t missing = next == count && numbers[0] > 0 ? 0 : numbers[next - 1] + 1;
    find_file_number(path, &number);
    return text_of(b, "%.*s%0*" PRId64 "%s", (int)number.start, path, (int)digits, missing,
                   path + number.start + number.length);
}

typedef struct {
    hblock_box box;
    int64_t covered;
} coverage;

static hblock_status add_cover(const stored_block *block, void *context)
{
    coverage *found = context;
    found->covered += hblock_box_volume(box_intersect(found->box, block->box));
    return HBLOCK_OK;
}

void find_gap(const block_list *blocks, hblock_box box, int64_t sample[3])
{
    for (int a = 2; a >= 0; a--) {
        while (box.hi[a] - box.lo[a] > 1) {
            coverage lower = {box, 0};
            lower.box.hi[a] = (box.lo[a] + box.hi[a]) / 2;
            blocks_meeting(blocks, 0, lower.box, add_cover, &lower);
            *(lower.covered < hblock_box_volume(lower.box) ? &box.hi[a] : &box.lo[a]) =
                lower.box.hi[a];
        }
        sample[a] = box.lo[a];
    }
}

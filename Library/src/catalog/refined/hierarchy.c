#include "catalog/refined/hierarchy.h"

hblock_box box_at_scale(hblock_box box, const int64_t from[3], const int64_t to[3])
{
    for (int a = 0; a < 3; a++) {
        if (to[a] > from[a]) {
            box.lo[a] *= to[a] / from[a];
            box.hi[a] *= to[a] / from[a];
        } else if (to[a] < from[a]) {
            box.lo[a] = floor_div(box.lo[a], from[a] / to[a]);
            box.hi[a] = ceil_div(box.hi[a], from[a] / to[a]);
        }
    }
    return box;
}

bool box_fits_scale(hblock_box box, const int64_t from[3], const int64_t to[3])
{
    for (int a = 0; a < 3; a++)
        if (to[a] < from[a] && (box.lo[a] % (from[a] / to[a]) || box.hi[a] % (from[a] / to[a])))
            return false;
    return true;
}

hblock_status leaves_meeting(const hierarchy *levels, hblock_box box, const int64_t scale[3],
                             block_visit *visit, void *context)
{
    for (int level = 0; level < levels->level_count; level++)
        TRY(blocks_meeting(&levels->leaves, level, box_at_scale(box, scale, levels->scale[level]),
                           visit, context));
    return HBLOCK_OK;
}

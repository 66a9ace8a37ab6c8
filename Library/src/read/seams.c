#include "read/slicing.h"

static void start_run(seam_walk *walk, int a, int64_t lo)
{
    const axis_sampling *axis = &walk->whole->axes[a];
    int64_t first = axis->first + lo * axis->step, count = walk->box.hi[a] - lo;
    if (axis->period) {
        first = modulo(first, axis->period);
        count = min64(count, axis->step > 0 ? ceil_div(axis->period - first, axis->step)
                                            : first / -axis->step + 1);
    }
    walk->part.lo[a] = lo;
    walk->part.hi[a] = lo + count;
    walk->samples.axes[a] = (axis_sampling){first, axis->step, count, 0};
}

bool seam_walk_next(seam_walk *walk)
{
    for (int a = 0; a < 3; a++) {
        const bool goes_on = walk->started && walk->part.hi[a] < walk->box.hi[a];
        start_run(walk, a, goes_on ? walk->part.hi[a] : walk->box.lo[a]);
        if (goes_on)
            return true;
    }
    const bool is_first = !walk->started;
    walk->started = true;
    return is_first && hblock_box_volume(walk->box) > 0;
}

box_memory seam_walk_place(const seam_walk *walk, box_memory place)
{

    box_memory part = box_memory_part(place, box_intersect(place.box, walk->part));
    part.box =
        box_shift(part.box, (int64_t[]){-walk->part.lo[0], -walk->part.lo[1], -walk->part.lo[2]});
    return part;
}

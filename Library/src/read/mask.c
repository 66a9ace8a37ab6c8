/* Putting NaN where a field's mask is 0 or missing. */
#include "base/types.h"
#include "read/component.h"

#include <math.h>
#include <stdlib.h>

static void mask_row(const sampled_field *field, box_memory place, const double marks[],
                     bool is_constant, int64_t y, int64_t z)
{
    const stored_field *stored = field->at.stored;
    for (int64_t x = place.box.lo[0], end; x < place.box.hi[0]; x = end + 1) {
        for (end = x;
             end < place.box.hi[0] && !(fabs(marks[is_constant ? 0 : end - place.box.lo[0]]) > 0);)
            end++;
        if (end > x)
            fill_with(NAN, stored->component_count, stored->type,
                      box_memory_part(place, (hblock_box){{x, y, z}, {end, y + 1, z + 1}}));
    }
}

hblock_status apply_mask(reading *shared, const sampled_field *field, box_memory place,
                         hblock_error *error)
{
    if (!field->mask || hblock_box_volume(place.box) == 0)
        return HBLOCK_OK;
    sampled_field mask = *field;
    mask.at = *field->mask;
    mask.mask = NULL;
    hblock_box box = place.box;
    bool is_constant[3];
    for (int a = 0; a < 3; a++)
        if ((is_constant[a] = mask.at.stored->lacks_axis[a] || field->at.stored->lacks_axis[a])) {
            mask.samples.axes[a] = (axis_sampling){0, 1, 1, 0};
            box.lo[a] = 0, box.hi[a] = 1;
        }
    const size_t bytes = sample_bytes(&mask), width = (size_t)(box.hi[0] - box.lo[0]);
    double *row = malloc(width * sizeof *row + (size_t)hblock_box_volume(box) * bytes);
    if (!row)
        return FAIL_MEMORY(error);
    const box_memory marks = box_memory_dense(box, row + width, bytes);
    const hblock_status status = reading_fill(shared, &mask, box, &marks, 1, error);
    for (int64_t z = place.box.lo[2]; status == HBLOCK_OK && z < place.box.hi[2]; z++)
        for (int64_t y = place.box.lo[1]; y < place.box.hi[1]; y++) {
            const hblock_box start = {
                .lo = {box.lo[0], is_constant[1] ? 0 : y, is_constant[2] ? 0 : z}};
            load_doubles(mask.at.stored->type, box_memory_part(marks, start).data, (ptrdiff_t)bytes,
                         (int64_t)width, row);
            mask_row(field, place, row, is_constant[0], y, z);
        }
    free(row);
    return status;
}

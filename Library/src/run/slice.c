/* Reading any box of an array, on one rank. */
#include "read/read.h"

#include <inttypes.h>

static hblock_status narrow(sampled_field *field, const hblock_slice *slice, hblock_error *error)
{
    for (int a = 0; a < 3; a++) {
        const int64_t size = field->at.stored->size[a], first = slice->first[a],
                      count = slice->count[a];
        const int64_t stride = count > 1 && slice->stride[a] ? slice->stride[a] : 1;
        if (first < 0 || count < 0 || stride < 0 ||
            (count > 0 && (first >= size || count - 1 > (size - 1 - first) / stride)))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: on %c, the slice lies outside the %" PRId64 " samples of %s",
                        field->file->path, axis_letter(a), size, field->name);
        axis_sampling *axis = &field->samples.axes[a];
        *axis = (axis_sampling){axis->first + (count ? first : 0) * axis->step, axis->step * stride,
                                count, axis->period};
    }
    return HBLOCK_OK;
}

hblock_status hblock_read_slice(const hblock_file *file, int step, const char *name,
                                const hblock_slice *slice, void *values,
                                const hblock_read_options *options, hblock_error *error)
{
    sampled_field field;
    TRY(find_whole_array(file, step, name, &field, error));
    TRY(check_readable(&field, error));
    TRY(narrow(&field, slice, error));
    const hblock_box box = all_samples(&field.samples);
    if (hblock_box_volume(box) == 0)
        return HBLOCK_OK;
    reading shared = reading_begin(options, 1);
    shared.job.samples_wanted = hblock_box_volume(box) * field.at.stored->component_count;
    const hblock_status status =
        read_box_alone(&shared, &field, box_memory_dense(box, values, sample_bytes(&field)), error);
    reading_end(&shared);
    return status;
}

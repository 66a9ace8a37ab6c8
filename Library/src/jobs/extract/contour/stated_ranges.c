/* Ranges of values from the tables that a refined file may have. */
#include "jobs/extract/contour/job.h"

#include "read/slicing.h"

/* The tables are text, and may lack the last digit of a double. */
#define ROUNDING 1e-14

bool states_ranges(const contour_job *job)
{
    const stored_field *field = job->channels->sampled.at.stored;
    const patch_source *patches = field->components.items->patches;
    bool has_all = patches && patches->layout == PATCHES_APART && field->component_count == 1;
    for (int level = 0; has_all && level < patches->levels->level_count; level++)
        has_all = patches->sources[level].extremes[0];
    return has_all;
}

typedef struct {
    const patch_source *patches;
    value_range range;
} search;

static hblock_status add_leaf(const stored_block *leaf, void *context)
{
    search *found = context;
    const level_source *source = &found->patches->sources[leaf->level];
    double ends[2];
    for (int i = 0; i < 2; i++) {
        const double end = source->extremes[i][patch_of(found->patches->levels, leaf)->entry *
                                               source->dataset->shape[0]];
        ends[i] = source->dataset->element.type == HBLOCK_FLOAT32
                      ? (float)end
                      : end + (i ? ROUNDING : -ROUNDING) * fabs(end);
    }
    found->range = joined(found->range, (value_range){ends[0], -ends[1]});
    return HBLOCK_OK;
}

value_range stated_range(const contour_job *job, const sampling *cells, const int64_t scale[3],
                         hblock_box box)
{
    search found = {job->channels->sampled.at.stored->components.items->patches, NO_VALUES};
    for (seam_walk walk = {cells, .box = box}; hblock_box_volume(box) && seam_walk_next(&walk);)
        leaves_meeting(found.patches->levels,
                       stored_box_of(&walk.samples, all_samples(&walk.samples)), scale, add_leaf,
                       &found);
    return found.range;
}

void accept_stated_ranges(contour_job *job, int64_t count)
{
    value_range all = NO_VALUES;
    for (int64_t i = 0; i < count; i++)
        all = joined(all, ((const value_range *)job->kept->items)[i]);
    job->kept->range[0] = all.least;
    job->kept->range[1] = -all.minus_most;
    job->kept->subject = job->subject;
    job->knows_ranges = true;
}

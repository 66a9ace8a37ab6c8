/* The values that a contour's field takes, for the choice of an isovalue. */
#include "base/types.h"
#include "front/filter/filter.h"
#include "read/refined/refined.h"

#include <math.h>
#include <stdlib.h>

/* So many cubes of samples along the mesh's diagonal stand for it. A stride would decode all. */
#define PROBES 5
#define PROBE_WIDTH 16

static void probe(reading *shared, const sampled_field *field, int number, void *values,
                  double range[2])
{
    const hblock_box all = all_samples(&field->samples);
    hblock_box box;
    for (int a = 0; a < 3; a++) {
        box.lo[a] = all.hi[a] * (2 * number + 1) / PROBES / 2 / PROBE_WIDTH * PROBE_WIDTH;
        box.hi[a] = min64(box.lo[a] + PROBE_WIDTH, all.hi[a]);
    }
    const size_t bytes = sample_bytes(field);
    const box_memory place = box_memory_dense(box, values, bytes);
    if (reading_fill(shared, field, box, &place, 1, &(hblock_error){0}) != HBLOCK_OK)
        return;
    for (int64_t i = 0; i < hblock_box_volume(box); i++) {
        double value;
        load_doubles(field->at.stored->type, place.data + (size_t)i * bytes, 0, 1, &value);
        range[0] = isfinite(value) ? fmin(range[0], value) : range[0];
        range[1] = isfinite(value) ? fmax(range[1], value) : range[1];
    }
}

void hblock_filter_value_range(hblock_filter *filter, hblock_reader *reader, double range[2])
{
    range[0] = range[1] = NAN;
    const bool has_source = choose_source(filter, reader, NULL) == HBLOCK_OK;
    const run_field *first =
        has_source ? &filter->view.catalog->fields.items[filter->first_field] : NULL;
    sampled_field field;
    void *values = malloc(sizeof(double[PROBE_WIDTH][PROBE_WIDTH][PROBE_WIDTH]));
    if (has_source && filter->ranges.subject && filter->ranges_field == first_field_hash(filter)) {
        memcpy(range, filter->ranges.range, sizeof filter->ranges.range);
    } else if (has_source && values &&
               view_field(&filter->view, first->steps.items->step, first->name, &field, NULL) ==
                   HBLOCK_OK &&
               field.at.stored->component_count == 1) {
        reading shared = reading_begin(NULL, &filter->view, reader->run->cache, NULL);
        shared.files.threads = shared.job.threads = 1;
        for (int i = 0; i < PROBES; i++)
            probe(&shared, &field, i, values, range);
        reading_end(&shared);
    }
    free(values);
    if (!(range[0] <= range[1]))
        range[0] = 0, range[1] = 1;
}

/* A slice, contour or projection that reads from its reader's files. */
#ifndef HBLOCK_FRONT_FILTER_FILTER_H
#define HBLOCK_FRONT_FILTER_FILTER_H

#include "front/reader.h"
#include "jobs/extract/extract.h"

#define MOST_ISOVALUES 256

struct hblock_filter {
    hblock_filter_kind kind;
    /* Its properties. */
    double origin[3], normal[3], resolution, axis, method, has_normals;
    double isovalues[MOST_ISOVALUES];
    size_t isovalue_count;
    arena text_memory;
    hblock_texts fields, contour_by;
    hblock_error bad_property;

    /* These are made anew for each call, since the reader's catalog may have gone. */
    run_settings settings;
    catalog *own_catalog; /* NULL if the reader's serves. */
    view view;
    int first_field; /* The one that is contoured, or shown at first. */

    hblock_filter_contents contents;
    arena contents_memory;
    brick_ranges ranges;
    uint64_t ranges_field;

    bool is_aborted;
    uint64_t last_failure;
    extract made;
    hblock_filter_output output;
};

/* Makes the view of the chosen fields, at full resolution. `reader` may be NULL. */
hblock_status choose_source(hblock_filter *filter, hblock_reader *reader, hblock_error *error);
hblock_status shape_of_output(const hblock_filter *filter, const selected_mesh *selected,
                              hblock_output_block *shape, hblock_error *error);
slice_request slice_request_of(const hblock_filter *filter);
void clear_filter_output(hblock_filter *filter);

/* Of the field whose ranges are kept. */
static inline uint64_t first_field_hash(const hblock_filter *filter)
{
    return hash_text(filter->view.values_edition,
                     filter->view.catalog->fields.items[filter->first_field].name);
}

#endif

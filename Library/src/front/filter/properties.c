#include "catalog/catalog.h"
#include "front/filter/filter.h"

#include <stdlib.h>

hblock_status hblock_filter_create(hblock_filter_kind kind, hblock_filter **filter,
                                   hblock_error *error)
{
    if (!(*filter = malloc(sizeof **filter)))
        return FAIL_MEMORY(error);
    **filter = (hblock_filter){kind, .normal = {0, 0, 1}, .axis = 2, .has_normals = true};
    hblock_filter_prepare(*filter, NULL, NULL);
    return HBLOCK_OK;
}

void hblock_filter_destroy(hblock_filter **filter)
{
    hblock_filter *doomed = *filter;
    if (!doomed)
        return;
    clear_filter_output(doomed);
    catalog_destroy(&doomed->own_catalog);
    arena_free(&doomed->view.memory);
    arena_free(&doomed->text_memory);
    arena_free(&doomed->contents_memory);
    free(doomed->ranges.items);
    free(doomed);
    *filter = NULL;
}

bool hblock_filter_set_numbers(hblock_filter *filter, const char *name, const double values[],
                               size_t count)
{
    const struct {
        const char *name;
        double *numbers;
        size_t count;
    } rows[] = {{"Origin", filter->origin, 3},  {"Normal", filter->normal, 3},
                {"Axis", &filter->axis, 1},     {"Resolution", &filter->resolution, 1},
                {"Method", &filter->method, 1}, {"ComputeNormals", &filter->has_normals, 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strcmp(name, rows[i].name) == 0 && count == rows[i].count)
            return memcmp(rows[i].numbers, values, count * sizeof *values) != 0 &&
                   memcpy(rows[i].numbers, values, count * sizeof *values);
    for (size_t i = 0; strcmp(name, "Isosurfaces") == 0 && i < count; i++)
        if (filter->isovalue_count++ < MOST_ISOVALUES)
            filter->isovalues[filter->isovalue_count - 1] = values[i];
    return true;
}

bool hblock_filter_clear(hblock_filter *filter, const char *name)
{
    if (strcmp(name, "Isosurfaces") == 0)
        filter->isovalue_count = 0;
    else
        filter->fields = (hblock_texts){0};
    return true;
}

bool hblock_filter_put_text(hblock_filter *filter, const char *name, const char *text)
{
    const bool is_list = strcmp(name, "Fields") == 0;
    hblock_texts *list = is_list ? &filter->fields : &filter->contour_by;
    if (!is_list && strcmp(text_at(*list, 0), text) == 0)
        return false;
    *list = is_list ? *list : (hblock_texts){0};
    if (!texts_add(&filter->text_memory, list, arena_format(&filter->text_memory, "%s", text)))
        error_set(&filter->bad_property, HBLOCK_ERROR_MEMORY, "out of memory");
    return true;
}

bool hblock_filter_has_field(const hblock_filter *filter, const char *name)
{
    for (size_t i = 0; i < filter->fields.count; i++)
        if (strcmp(filter->fields.items[i], name) == 0)
            return true;
    return filter->kind != HBLOCK_CONTOUR && filter->fields.count == 0 &&
           strcmp(name, filter->contents.first_field) == 0;
}

void hblock_filter_abort(hblock_filter *filter)
{
    filter->is_aborted = true;
}

const hblock_filter_contents *hblock_filter_contents_of(const hblock_filter *filter)
{
    return &filter->contents;
}

const hblock_filter_output *hblock_filter_output_of(const hblock_filter *filter)
{
    return &filter->output;
}

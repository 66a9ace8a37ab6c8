#include "filters.h"

#include "describe.h"
#include "reply.h"

#include <string.h>

#define MOST_NUMBERS 16

static void set_property(hblock_filter *filter, const cJSON *list)
{
    double numbers[MOST_NUMBERS];
    size_t count = 0;
    if (strcmp(list->string, "Fields") == 0 || strcmp(list->string, "Isosurfaces") == 0)
        hblock_filter_clear(filter, list->string);
    for (const cJSON *value = list->child; value && count < MOST_NUMBERS; value = value->next)
        if (cJSON_IsString(value))
            hblock_filter_put_text(filter, list->string, value->valuestring);
        else
            numbers[count++] = value->valuedouble;
    if (count)
        hblock_filter_set_numbers(filter, list->string, numbers, count);
}

static void put_texts(FILE *reply, const char *key, hblock_texts texts)
{
    put_values(reply, key, HBLOCK_TEXT, texts.count, texts.items);
}

static void describe_result(FILE *reply, const hblock_filter_output *result)
{
    const hblock_output_block *shape = result->shape;
    put_values(reply, "extent", HBLOCK_INT32, 6, shape->extent);
    put_values(reply, "origin", HBLOCK_FLOAT64, 3, shape->origin);
    put_values(reply, "spacing", HBLOCK_FLOAT64, 3, shape->spacing);
    put_values(reply, "direction", HBLOCK_FLOAT64, 9, shape->direction);
    for (int a = 0; a < 3; a++)
        put_values(reply, (const char *[]){"x", "y", "z"}[a], HBLOCK_FLOAT64,
                   shape->coordinates[a] ? (size_t)shape->points[a] : 0, shape->coordinates[a]);
    put_values(reply, "points", HBLOCK_FLOAT32, result->points ? 3 * (size_t)shape->points[0] : 0,
               result->points);
    put_values(reply, "corners", HBLOCK_INT32, result->corners ? 3 * (size_t)shape->points[1] : 0,
               result->corners);
    for (int i = 0; i < shape->array_count; i++)
        describe_array(reply, result->arrays[i].on_cells ? "cell_arrays" : "point_arrays",
                       &result->arrays[i]);
    put_texts(reply, "warnings", result->output.warnings);
    put_texts(reply, "costs", result->output.costs);
    for (size_t i = 0; i < result->output.field_data.count; i++) {
        const hblock_attribute *data = &result->output.field_data.items[i];
        if (strcmp(data->name, "HaloBlockNotes") == 0)
            put_values(reply, "filter_notes", HBLOCK_TEXT, data->count, data->values);
    }
}

static void stop(double done, void *filter)
{
    (void)done;
    hblock_filter_abort(filter);
}

hblock_status run_filter(FILE *reply, hblock_filter **filter, hblock_reader *reader,
                         const hblock_comm *world, const cJSON *request, hblock_error *error)
{
    if (!*filter && hblock_filter_create(cJSON_GetObjectItem(request, "kind")->valueint, filter,
                                         error) != HBLOCK_OK)
        return error->status;
    for (const cJSON *list = cJSON_GetObjectItem(request, "properties")->child; list;
         list = list->next)
        set_property(*filter, list);
    hblock_filter_prepare(*filter, reader, NULL);
    const hblock_filter_contents *contents = hblock_filter_contents_of(*filter);
    const int step = cJSON_GetObjectItem(request, "step")->valueint;
    const hblock_update update = {
        hblock_comm_rank(world),
        hblock_comm_size(world),
        .has_time = step < contents->time_count,
        .time = step < contents->time_count ? contents->times[step] : 0,
        .options.progress = cJSON_IsTrue(cJSON_GetObjectItem(request, "aborts")) ? stop : NULL,
        .options.progress_context = *filter};
    const hblock_status status = hblock_filter_run(*filter, reader, world, &update, error);
    if (status == HBLOCK_OK)
        describe_result(reply, hblock_filter_output_of(*filter));
    return status;
}

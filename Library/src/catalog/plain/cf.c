#include "catalog/plain/cf.h"

#include "base/ascii.h"
#include "catalog/attributes.h"
#include "catalog/words.h"

#include <math.h>
#include <string.h>

const char *cf_text(const node *object, const char *name)
{
    const char *text = attribute_text(node_attribute(object, name));
    return text ? text : "";
}

bool cf_is_bare_dimension(const node *dataset)
{
    return strstr(cf_text(dataset, "NAME"), BARE_DIMENSION_MARK) != NULL;
}

bool cf_is_bounds(const node *dataset)
{
    const char *bounds = dataset->scales ? cf_text(dataset->scales[0], "bounds") : "";
    const char *suffix = strrchr(dataset->name, '_');
    return dataset->axis_count == 2 && dataset->shape[1] == 2 &&
           (strcmp(bounds, dataset->name) == 0 ||
            (suffix && word_in(word_of(suffix), "bnds bounds")));
}

char cf_axis(const node *scale)
{
    const word axis =
        word_of(cf_text(scale, node_attribute(scale, "axis") ? "axis" : "cartesian_axis"));
    const char *units = cf_text(scale, "units"), *standard = cf_text(scale, "standard_name");
    if (word_in(axis, "x y z t"))
        return axis.text[0];
    if (strstr(units, " since "))
        return 't';
    if (word_in(word_of(units), "degreeseast degreeeast degreese degreee") ||
        strstr(standard, "_x_coordinate"))
        return 'x';
    if (word_in(word_of(units), "degreesnorth degreenorth degreesn degreen") ||
        strstr(standard, "_y_coordinate"))
        return 'y';
    if (node_attribute(scale, "positive") ||
        word_in(word_of(units), "pa hpa mbar millibar millibars"))
        return 'z';
    return axis_of_label(standard);
}

bool cf_is_variable(const builder *b, const node *dataset)
{
    return dataset->scales && (strcmp(b->file->driver->name, NETCDF3_NAME) == 0 ||
                               node_attribute(b->file->root, "_NCProperties") ||
                               node_attribute(dataset->scales[0], "_Netcdf4Dimid"));
}

const node *cf_next_named(builder *b, const node *user, const char **names)
{
    *names += strspn(*names, " ,");
    const size_t length = strcspn(*names, " ,");
    const char *name = copy_text(b, *names, length);
    *names += length;
    const node *found = NULL;
    for (const node *group = user->parent; length && group && !found; group = group->parent)
        found = node_find(group, name);
    return found && found->kind == NODE_DATASET ? found : NULL;
}

/* What only a look at all variables of a file can tell. Each table's key is a path. */
typedef struct cf_survey {
    table auxiliary, times, lengths;
} cf_survey;

static int64_t length_along(const node *dataset, const node *scale)
{
    for (int d = 0; dataset->scales && d < MAX_DATASET_AXES; d++)
        if (dataset->scales[d] == scale)
            return dataset->shape[d];
    return dataset->shape[0];
}

/* 0 if the variable is no time. Where a dimension has several, the highest wins. */
static int time_rank(const node *variable)
{
    const char *standard = cf_text(variable, "standard_name");
    if (is_alike(standard, "time") || is_alike(cf_text(variable, "axis"), "t"))
        return 3;
    if (word_in(word_of(variable->name), "time times xtime oceantime scrumtime timecounter tarray"))
        return 2;
    return !*standard && strstr(cf_text(variable, "units"), " since ") ? 1 : 0;
}

static void survey_dataset(builder *b, cf_survey *survey, const node *dataset)
{
    static const char *const naming[] = {"coordinates", "bounds", "climatology", "grid_mapping"};
    for (size_t i = 0; i < COUNT_OF(naming); i++)
        for (const char *names = cf_text(dataset, naming[i]); *names;) {
            const node *named = cf_next_named(b, dataset, &names);
            if (named)
                *slot_in(b, &survey->auxiliary, named->path) = survey;
        }
    for (int d = 0; dataset->scales && d < dataset->axis_count && d < MAX_DATASET_AXES; d++) {
        const node **longest = dataset->scales[d] ? (const node **)slot_in(b, &survey->lengths,
                                                                           dataset->scales[d]->path)
                                                  : NULL;
        if (longest && !*longest)
            *longest = dataset->scales[d];
        if (longest && dataset->shape[d] > length_along(*longest, dataset->scales[d]))
            *longest = dataset;
    }
    const node *scale = dataset->axis_count == 1 && dataset->scales ? dataset->scales[0] : NULL;
    if (dataset->element.parts != 1 || cf_is_bare_dimension(dataset) || !time_rank(dataset))
        return;
    const char *keys[] = {
        scale ? scale->path : NULL,
        node_values(dataset) == 1 && time_rank(dataset) > 1 && !dataset->parent->parent ? ""
                                                                                        : NULL};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        void **best = keys[i] ? slot_in(b, &survey->times, keys[i]) : NULL;
        if (best && (!*best || time_rank(dataset) > time_rank(*best)))
            *best = (void *)dataset;
    }
}

static void survey_tree(builder *b, cf_survey *survey, const node *object)
{
    if (object->kind == NODE_DATASET)
        survey_dataset(b, survey, object);
    for (size_t i = 0; i < object->children.count; i++)
        survey_tree(b, survey, object->children.items[i]);
}

static const cf_survey *survey_of(builder *b)
{
    if (!b->cf_survey)
        survey_tree(b, b->cf_survey = NEW(b, cf_survey, 1), b->file->root);
    return b->cf_survey;
}

bool cf_is_auxiliary(builder *b, const node *dataset)
{
    const char *suffix = strrchr(dataset->name, '_');
    const char letter = cf_axis(dataset);
    const bool is_position = word_in(word_of(dataset->name), "x y lon lat navlon navlat") ||
                             ((letter == 'x' || letter == 'y') && *cf_text(dataset, "units"));
    return table_find(&survey_of(b)->auxiliary, dataset->path) ||
           (dataset->scales &&
            (is_position || (suffix && word_in(word_of(suffix), "bnds bounds vertices"))));
}

const node *cf_time_variable(builder *b, const node *scale)
{
    return table_find(&survey_of(b)->times, scale ? scale->path : "");
}

const time_units *cf_time_units(builder *b, const node *variable)
{
    const char *text = cf_text(variable, "units");
    if (!*text)
        return NULL;
    time_units *units = NEW(b, time_units, 1);
    *units =
        time_units_of(text, attribute_text(first_attribute(
                                variable, (const char *[]){"calendar", "calendar_type", NULL})));
    return units;
}

int64_t cf_dimension_length(builder *b, const node *scale)
{
    const node *longest = table_find(&survey_of(b)->lengths, scale->path);
    return length_along(longest ? longest : scale, scale);
}

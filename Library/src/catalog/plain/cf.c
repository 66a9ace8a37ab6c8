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

bool cf_is_timed(const node *dataset)
{
    const node *scale = dataset->scales ? dataset->scales[0] : NULL;
    return scale && (cf_axis(scale) == 't' || axis_of_label(scale->name) == 't' ||
                     strstr(word_of(scale->name).text, "time"));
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

/* What only a look at all variables of a file can tell. The key is a path, or for `positions` a
 * name. */
typedef struct cf_survey {
    table auxiliary, bounds, positions, times, lengths;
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
        return *cf_text(variable, "units") ? 4 : 3;
    if (word_in(word_of(variable->name), "time times xtime oceantime scrumtime timecounter tarray"))
        return 2;
    return !*standard && strstr(cf_text(variable, "units"), " since ") ? 1 : 0;
}

static void survey_named(builder *b, cf_survey *survey, const node *dataset)
{
    static const struct {
        const char *attribute;
        bool names_bounds, may_name_results; /* Such as the sea's surface, which has times. */
    } naming[] = {{"coordinates", false, false},   {"grid_mapping", false, false},
                  {"cell_measures", false, false}, {"formula_terms", false, true},
                  {"bounds", true, false},         {"climatology", true, false}};
    for (size_t i = 0; i < COUNT_OF(naming); i++)
        for (const char *names = cf_text(dataset, naming[i].attribute); *names;) {
            const node *named = cf_next_named(b, dataset, &names);
            if (named && !(naming[i].may_name_results && cf_is_timed(named)))
                *slot_in(b, &survey->auxiliary, named->path) = survey;
            if (named && naming[i].names_bounds && named->axis_count == dataset->axis_count + 1)
                *slot_in(b, &survey->bounds, named->path) = survey;
        }
}

static bool is_named_as_position(const node *dataset)
{
    return word_in(word_of(dataset->name), "lon lat longitude latitude navlon navlat");
}

static void survey_dataset(builder *b, cf_survey *survey, const node *dataset)
{
    survey_named(b, survey, dataset);
    if (is_named_as_position(dataset)) {
        void **only = slot_in(b, &survey->positions, dataset->name);
        *only = *only ? (void *)survey : (void *)dataset;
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

static bool is_named_as_bounds(const node *dataset)
{
    const char *suffix = strrchr(dataset->name, '_');
    return suffix && word_in(word_of(suffix), "bnds bounds vertices");
}

bool cf_is_table(builder *b, const node *dataset)
{
    const int last = dataset->axis_count - 1;
    const node *scale = dataset->scales ? dataset->scales[last] : NULL;
    return table_find(&survey_of(b)->bounds, dataset->path) ||
           (is_named_as_bounds(dataset) && (last == 1 || (last == 2 && scale)) &&
            dataset->shape[last] == 2 * last) ||
           (scale && strcmp(scale->name, "DATE-TIME") == 0); /* As in the I/O API's TFLAG. */
}

bool cf_is_auxiliary(builder *b, const node *dataset)
{
    if (strcmp(cf_text(b->file->root, "variable_id"), dataset->name) == 0)
        return false; /* CMIP has files of areas and thicknesses too. */
    const char letter = cf_axis(dataset);
    const bool is_position = word_in(word_of(dataset->name), "x y") ||
                             ((letter == 'x' || letter == 'y') && *cf_text(dataset, "units"));
    return table_find(&survey_of(b)->auxiliary, dataset->path) || is_named_as_position(dataset) ||
           (dataset->scales &&
            (is_position || is_named_as_bounds(dataset) || cf_is_metric(dataset)));
}

const node *cf_only_position(builder *b, const char *name)
{
    const void *only = table_find(&survey_of(b)->positions, name);
    return only == survey_of(b) ? NULL : only;
}

static bool lists_dates(const node *variable, const node *scale)
{
    return variable && variable->axis_count == 1 && variable->element.parts == 1 &&
           variable->scales && variable->scales[0] == scale && time_rank(variable) &&
           strstr(cf_text(variable, "units"), " since ");
}

/* XIOS may leave a counter with no units in the dimension's own variable. */
const node *cf_times_along(builder *b, const node *user, const node *scale)
{
    const bool has_own = scale->axis_count == 1 && !cf_is_bare_dimension(scale);
    if (has_own && *cf_text(scale, "units"))
        return scale;
    for (const char *names = cf_text(user, "coordinates"); has_own && *names;) {
        const node *named = cf_next_named(b, user, &names);
        if (lists_dates(named, scale))
            return named;
    }
    const node *best = cf_time_variable(b, scale);
    return !has_own || (lists_dates(best, scale) && time_rank(best) > 1) ? best : scale;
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

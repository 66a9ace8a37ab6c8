#include "catalog/plain/axes.h"

#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/statements.h"
#include "catalog/words.h"

#include <math.h>
#include <stdio.h>

#define UNKNOWN '?'

bool axes_are_valid(const char *axes)
{
    for (const char *letter = axes; *letter; letter++)
        if (!strchr("xyzct", *letter) || strchr(letter + 1, *letter))
            return false;
    return strpbrk(axes, "xyz") != NULL;
}

static bool could_be_components(int64_t length)
{
    return length <= 4;
}

/* One setting serves a file's scalars and its vectors. */
static bool take_users_order(const char *order, const node *dataset, char axes[])
{
    const int length = (int)strlen(order);
    const char *component = strchr(order, 'c');
    if (length == dataset->axis_count)
        snprintf(axes, MAX_AXES, "%s", order);
    else if (component && length == dataset->axis_count + 1)
        snprintf(axes, MAX_AXES, "%.*s%s", (int)(component - order), order, component + 1);
    else if (!component && length + 1 == dataset->axis_count &&
             could_be_components(dataset->shape[length]))
        snprintf(axes, MAX_AXES, "%.4sc", order);
    else
        return false;
    return true;
}

/* As a list of strings, or as one: "z:y:x", "zspace,yspace,xspace" or "zyx". */
static bool split_labels(builder *b, const hblock_attribute *attribute, int axis_count,
                         const char *labels[])
{
    static const char separators[] = ":,; []()'\"";
    const char *text = attribute_text(attribute);
    if (text && attribute->count == (size_t)axis_count)
        memcpy(labels, attribute->values, attribute->count * sizeof *labels);
    if (!text || attribute->count > 1)
        return text && attribute->count == (size_t)axis_count;
    const bool is_letters =
        strlen(text) == (size_t)axis_count && strspn(text, "xyzctXYZCT") == (size_t)axis_count;
    int count = 0;
    for (; *(text += strspn(text, separators)) && count < axis_count; count++) {
        const size_t length = is_letters ? 1 : strcspn(text, separators);
        labels[count] = copy_text(b, text, length);
        text += length;
    }
    return count == axis_count && !*text;
}

static void read_labels(builder *b, const node *dataset, const char *labels[])
{
    static const char *const names[] = {"DIMENSION_LABELS", "axes",       "dimorder", "axis_order",
                                        "axisLabels",       "dimensions", "dims",     NULL};
    const int axis_count = dataset->axis_count;
    for (const node *holder = dataset; holder; holder = holder->parent)
        for (const char *const *name = names; *name; name++)
            if (split_labels(b, node_attribute(holder, *name), axis_count, labels))
                return;
    for (int d = 0; d < axis_count; d++)
        labels[d] = "";
}

/* Height is z beside a length and a width, and y beside a width alone. */
static void name_sides(const char *const labels[], int axis_count, char axes[])
{
    static const char *const sets[][3] = {{"length", "width", "height"},
                                          {"width", "height", "depth"}};
    for (size_t s = 0; s < COUNT_OF(sets); s++) {
        bool has_first = false;
        for (int d = 0; d < axis_count; d++)
            has_first |= word_in(word_of(labels[d]), sets[s][0]);
        for (int i = 0; has_first && i < 3 * axis_count; i++)
            if (word_in(word_of(labels[i / 3]), sets[s][i % 3]))
                axes[i / 3] = "xyz"[i % 3];
        if (has_first)
            return;
    }
}

/* The faces x1f lie along the axis that the file states for the centres x1 or x1v. */
static char axis_of_centres(builder *b, const node *faces)
{
    static const char *const endings[] = {"", "v", "c"};
    const int stem = (int)strlen(faces->name) - 1;
    for (size_t i = 0; stem > 0 && faces->name[stem] == 'f' && i < COUNT_OF(endings); i++) {
        const node *centres =
            node_child(faces->parent, text_of(b, "%.*s%s", stem, faces->name, endings[i]));
        if (centres && centres->axis_count == 1 && cf_axis(centres))
            return cf_axis(centres);
    }
    return '\0';
}

static void letters_from_file(builder *b, const node *dataset, char axes[])
{
    const char *labels[MAX_DATASET_AXES];
    read_labels(b, dataset, labels);
    for (int d = 0;
         dataset->stepped && dataset->stepped->is_reversed && 2 * d < dataset->axis_count; d++) {
        const char *slower = labels[d];
        labels[d] = labels[dataset->axis_count - 1 - d];
        labels[dataset->axis_count - 1 - d] = slower;
    }
    for (int d = 0; d < dataset->axis_count; d++) {
        const node *scale = dataset->scales ? dataset->scales[d] : NULL;
        const char *title = attribute_text(node_attribute(scale, "NAME"));
        axes[d] = axis_of_label(labels[d]);
        if (!axes[d] && scale)
            axes[d] = cf_axis(scale);
        if (!axes[d] && scale)
            axes[d] = axis_of_centres(b, scale);
        if (!axes[d] && scale)
            axes[d] = axis_of_label(labels[d] = scale->name);
        if (!axes[d] && title)
            axes[d] = axis_of_label(title);
        if (!axes[d] && scale && cf_is_bare_dimension(scale) && cf_time_variable(b, scale))
            axes[d] = 't';
    }
    name_sides(labels, dataset->axis_count, axes);
    for (int d = 0; d < dataset->axis_count; d++)
        if (!axes[d] || memchr(axes, axes[d], (size_t)d))
            axes[d] = UNKNOWN;
}

static int count_of(const char *axes, const char *letters)
{
    int count = 0;
    for (; *axes; axes++)
        count += strchr(letters, *axes) != NULL;
    return count;
}

/* Whether a dataset beside it has one more axis, which comes first. */
static bool has_longer_sibling(const node *dataset)
{
    const node *group = dataset->parent;
    for (size_t i = 0; i < group->children.count && i < 256; i++)
        if (group->children.items[i]->axis_count > 3 &&
            memcmp(group->children.items[i]->shape + 1, dataset->shape, 3 * sizeof(int64_t)) == 0)
            return true;
    return false;
}

/* Of three axes, the first may also be a z that is as long as the list of times by chance. */
static bool is_movie(builder *b, const node *dataset, const char *key)
{
    const bool is_within_step = b->store_has_steps || strcmp(key, dataset->path) != 0;
    return !nearby_list(b, dataset, 'z', dataset->shape[0]) &&
           (nearby_list(b, dataset, 'y', dataset->shape[1]) ||
            (dataset->shape[0] > 1 && !is_within_step && !has_longer_sibling(dataset)));
}

static bool has_3d_sibling(const node *dataset)
{
    const node *group = dataset->parent;
    for (size_t i = 0; i < group->children.count && i < 256; i++)
        if (group->children.items[i]->axis_count == 3 &&
            memcmp(group->children.items[i]->shape, dataset->shape, 3 * sizeof(int64_t)) == 0)
            return true;
    return false;
}

/* The size of the mesh on x, y and z, or a divisor of it, if the file states one. */
static bool read_sizes(const builder *b, double sizes[3])
{
    const char *const names[] = {"nx_ny_nz", b->dialect->size_attribute, NULL};
    return attribute_numbers(first_attribute(b->file->root, names), sizes, 3) == 3;
}

static bool ends_with_the_mesh(const builder *b, const node *dataset)
{
    double sizes[3];
    bool fits = dataset->axis_count == 4 && read_sizes(b, sizes), starts_with_it = true;
    for (int a = 0; fits && a < 3; a++) {
        fits = fmod((double)dataset->shape[3 - a], sizes[a]) == 0;
        starts_with_it &= fmod((double)dataset->shape[2 - a], sizes[a]) == 0;
    }
    return fits && !starts_with_it;
}

/* Arrays of positions say more than counts do. */
static bool has_order_of_positions(builder *b, const node *dataset, const char *axes)
{
    char copy[MAX_AXES];
    memcpy(copy, axes, sizeof copy);
    return take_order_of_positions(b, dataset, copy);
}

/* Of more than three unnamed axes, the first may be time, and the first or the last components. */
static void guess_extra_axes(builder *b, const node *dataset, const char *key, char axes[])
{
    const int last = dataset->axis_count - 1;
    const bool first_is_free = axes[0] == UNKNOWN && !strchr(axes, 't');
    if (first_is_free && last >= 2 && nearby_list(b, dataset, 't', dataset->shape[0]) &&
        (last > 2 || is_movie(b, dataset, key)))
        axes[0] = 't';
    if (count_of(axes, "?") == 4 && dataset->shape[0] <= MAX_PARTS &&
        ends_with_the_mesh(b, dataset))
        axes[0] = 'c';
    if (!has_order_of_positions(b, dataset, axes) && take_order_of_counts(b, dataset, axes))
        return;
    if (count_of(axes, "xyz?") > 3 && axes[last] == UNKNOWN && !strchr(axes, 'c') &&
        (could_be_components(dataset->shape[last]) ||
         (dataset->shape[last] <= 9 && has_3d_sibling(dataset))))
        axes[last] = 'c';
    if (count_of(axes, "xyz?") > 3 && first_is_free && dataset->shape[0] == 1)
        axes[0] = 't';
}

/* Beside a known x and y, axes that have a dimension of their own need no further guess: the first
 * are the steps, or else the one from which ExtraIndex picks. One that has none holds components.
 */
static void place_spare_axes(builder *b, const node *dataset, const char *key, char axes[])
{
    for (int d = 0;
         d < dataset->axis_count && count_of(axes, "xyz?") > 3 && count_of(axes, "xy") == 2; d++) {
        if (axes[d] != UNKNOWN)
            continue;
        const node *scale = dataset->scales ? dataset->scales[d] : NULL;
        if (!scale && count_of(axes, "?c") == 1 && dataset->shape[d] <= MAX_PARTS)
            axes[d] = 'c';
        else if (scale && !strchr(axes, 't'))
            axes[d] = 't';
        else if (scale && !strchr(axes, 'i'))
            axes[d] = 'i';
        if (scale && axes[d] == 't')
            add_note(b, "Guessed time: the entries of %s in %s are the steps", scale->name, key);
    }
}

static bool lengths_fit(builder *b, const node *dataset, const char *axes)
{
    double stated[3];
    const bool has_sizes = read_sizes(b, stated);
    for (int d = 0; d < dataset->axis_count; d++) {
        const int64_t length = dataset->shape[d];
        if (strchr("xyz", axes[d]) && !(has_sizes && stated[axes[d] - 'x'] == (double)length) &&
            !nearby_list(b, dataset, axes[d], length) &&
            !nearby_list(b, dataset, axes[d], length + 1))
            return false;
    }
    return true;
}

/* Unnamed axes take the free letters, x fastest unless only the reverse fits the coordinates. */
static void guess_space(builder *b, const node *dataset, char axes[])
{
    char reverse[MAX_AXES];
    memcpy(reverse, axes, sizeof reverse);
    for (const char *letter = "xyz"; *letter; letter++) {
        if (!strchr(axes, *letter) && strchr(axes, UNKNOWN)) {
            *strrchr(axes, UNKNOWN) = *letter;
            *strchr(reverse, UNKNOWN) = *letter;
        }
    }
    if (!lengths_fit(b, dataset, axes) && lengths_fit(b, dataset, reverse))
        memcpy(axes, reverse, sizeof reverse);
}

static bool is_table(const node *dataset)
{
    return dataset->axis_count == 2 &&
           (dataset->shape[0] == 1 || dataset->shape[1] == 1 ||
            (could_be_components(dataset->shape[1]) && dataset->shape[0] > 4 * dataset->shape[1]));
}

bool find_axes(builder *b, const node *dataset, const char *key, char axes[MAX_AXES])
{
    memset(axes, 0, MAX_AXES);
    if (b->axis_order[0] && take_users_order(b->axis_order, dataset, axes))
        return b->axis_order_was_used = true;
    const char *known = b->dialect->axes_of ? b->dialect->axes_of(b, dataset) : NULL;
    if (known)
        return snprintf(axes, MAX_AXES, "%s", known) > 0;
    letters_from_file(b, dataset, axes);
    if (cf_is_table(b, dataset) || (is_table(dataset) && count_of(axes, "?") == 2) ||
        count_of(axes, "xyz?") < 2) {
        if (!cf_is_table(b, dataset))
            pass_over(b, dataset, key,
                      text_of(b, "its shape %s is that of a table; see AxisOrder",
                              shape_text(b, dataset)));
        return false;
    }
    if (!strchr(axes, UNKNOWN))
        return true;
    guess_extra_axes(b, dataset, key, axes);
    place_spare_axes(b, dataset, key, axes);
    if (count_of(axes, "xyz?") > 3) {
        b->ambiguity = text_of(
            b, "the axes of %s, of shape %s, cannot be told. Set AxisOrder, for example to %s", key,
            shape_text(b, dataset),
            dataset->axis_count == 4 ? "tzyx, czyx or zyxc" : "tzyxc or tcxyz");
        add_warning(b, "Left out %s: %s", key, b->ambiguity);
        return false;
    }
    if (!take_order_of_positions(b, dataset, axes))
        guess_space(b, dataset, axes);
    add_note(b, "Guessed axis order: %s, slowest first, for shape %s; see AxisOrder", axes,
             shape_text(b, dataset));
    return true;
}

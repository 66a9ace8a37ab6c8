/* OME-Zarr. An image is a group that lists copies of itself, from the finest to the coarsest. */
#include "catalog/dialect.h"

#include "catalog/attributes.h"
#include "catalog/placement.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/cf.h"
#include "catalog/words.h"

#include <math.h>

#define MOST_COPIES 64
#define MOST_CHANNELS 4096

typedef struct {
    const node *group, *dataset;
    const char *prefix; /* Of its attributes, which differs between versions. */
    char axes[MAX_AXES];
    double scale[MAX_DATASET_AXES], shift[MAX_DATASET_AXES];
} image;

static const char *prefix_of(const node *group)
{
    return node_attribute(group, "ome.multiscales.0.datasets.0.path") ? "ome." : "";
}

/* Pyramids of maps have such a list too, but its entries are groups. */
static bool is_image(const node *group)
{
    const hblock_attribute *path =
        first_attribute(group, (const char *[]){"ome.multiscales.0.datasets.0.path",
                                                "multiscales.0.datasets.0.path", NULL});
    const node *finest = attribute_text(path) && *attribute_text(path)
                             ? node_find(group, attribute_text(path))
                             : NULL;
    return finest && finest->kind != NODE_GROUP;
}

static bool recognises(const node *root)
{
    bool has_image = root->kind == NODE_GROUP && is_image(root);
    for (size_t i = 0; !has_image && i < root->children.count; i++)
        has_image = recognises(root->children.items[i]);
    return has_image;
}

static const node *copy_of(builder *b, const image *im, int number)
{
    const char *path =
        cf_text(im->group, text_of(b, "%smultiscales.0.datasets.%d.path", im->prefix, number));
    return *path ? node_find(im->group, path) : NULL;
}

/* The first versions state no axes, or only their names. */
static bool read_axes(builder *b, image *im)
{
    const hblock_texts names =
        attribute_texts(node_attribute(im->group, text_of(b, "%smultiscales.0.axes", im->prefix)));
    const int count = im->dataset->axis_count;
    for (int d = 0; d < count; d++) {
        const char *stem = text_of(b, "%smultiscales.0.axes.%d.", im->prefix, d);
        const word type = word_of(cf_text(im->group, text_of(b, "%stype", stem))),
                   name = word_of((size_t)d < names.count
                                      ? names.items[d]
                                      : cf_text(im->group, text_of(b, "%sname", stem)));
        im->axes[d] = (char)(word_in(type, "time")        ? 't'
                             : word_in(type, "channel")   ? 'c'
                             : word_in(name, "t c z y x") ? *name.text
                                                          : "tczyx"[5 - count + d]);
    }
    return axes_are_valid(im->axes);
}

static void transform(builder *b, image *im, const char *holder)
{
    const int count = im->dataset->axis_count;
    for (int i = 0; i < 2; i++) {
        const char *stem =
            text_of(b, "%smultiscales.0.%scoordinateTransformations.%d.", im->prefix, holder, i);
        double scale[MAX_DATASET_AXES], shift[MAX_DATASET_AXES];
        const bool scales =
                       attribute_numbers(node_attribute(im->group, text_of(b, "%sscale", stem)),
                                         scale, count) == count,
                   shifts = attribute_numbers(
                                node_attribute(im->group, text_of(b, "%stranslation", stem)), shift,
                                count) == count;
        for (int d = 0; d < count; d++) {
            im->scale[d] *= scales ? scale[d] : 1;
            im->shift[d] = im->shift[d] * (scales ? scale[d] : 1) + (shifts ? shift[d] : 0);
        }
    }
}

/* A Preview takes the finest copy that is small enough. A Region counts the finest one's samples.
 */
static int choose_copy(builder *b, image *im)
{
    const run_settings *user = b->settings;
    bool is_whole = true;
    for (int i = 0; i < 6; i += 2)
        is_whole &= user->region[i] == 0 && user->region[i + 1] < 0;
    for (int number = 0;; number++) {
        const node *next = copy_of(b, im, number + 1);
        bool fits = true;
        for (int d = 0; d < im->dataset->axis_count; d++)
            fits &= im->axes[d] < 'x' || im->dataset->shape[d] <= user->preview;
        if (!user->preview || !is_whole || fits || number == MOST_COPIES || !next ||
            why_no_field(b, next) || next->axis_count != im->dataset->axis_count)
            return number;
        im->dataset = next;
    }
}

static const char *channel_key(builder *b, const image *im, int64_t channel, int64_t count,
                               table *taken)
{
    const char *label = cf_text(im->group,
                                text_of(b, "%somero.channels.%d.label", im->prefix, (int)channel)),
               *above = im->group->parent ? im->group->path : "";
    if (!*label && count == 1)
        return *above ? above : "/image";
    const char *key = text_of(b, "%s/%s", above, label);
    if (!*label || table_find(taken, key))
        key = text_of(b, "%s/%s_%d", above, *label ? label : "channel", (int)channel);
    *slot_in(b, taken, key) = taken;
    return key;
}

/* Images may differ in their number of steps. One that has no time axis belongs to them all. */
static hblock_status add_to_steps(builder *b, const image *im, stored_field *field)
{
    const char *letter = strchr(im->axes, 't');
    const size_t count =
        letter ? (size_t)time_axis_length(field) : (size_t)max64((int64_t)b->steps.count, 1);
    if (count > MAX_STEPS)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "it has more steps than the limit of %d",
                    MAX_STEPS);
    for (size_t t = 0; t < count; t++) {
        step *moment = t < b->steps.count ? &b->steps.items[t] : add_step(b);
        if (letter && !moment->has_number) {
            moment->has_number = true;
            moment->number = (double)t;
            moment->has_time = isfinite(moment->time = im->shift[letter - im->axes] +
                                                       (double)t * im->scale[letter - im->axes]);
        }
        TRY(add_field(b, moment, field, letter ? (int64_t)t : 0));
    }
    return HBLOCK_OK;
}

static hblock_status read_image(builder *b, const node *group)
{
    image im = {group, .prefix = prefix_of(group), .scale = {1, 1, 1, 1, 1, 1}};
    const char *reason = why_no_field(b, im.dataset = copy_of(b, &im, 0));
    if (reason || !read_axes(b, &im)) {
        add_warning(b, "Left out %s: %s", im.dataset->path,
                    reason ? reason : "its axes are not those of space, time and channels");
        return HBLOCK_OK;
    }
    const int number = choose_copy(b, &im);
    if (number)
        add_note(b, "Preview shows the coarser copy %s", im.dataset->path);
    transform(b, &im, text_of(b, "datasets.%d.", number));
    transform(b, &im, "");
    char *letter = strchr(im.axes, 'c');
    const int64_t channels = letter ? im.dataset->shape[letter - im.axes] : 1;
    if (channels > MOST_CHANNELS)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "%s has more channels than the limit of %d",
                    group->path, MOST_CHANNELS);
    table taken = {0};
    for (int64_t c = 0; c < channels; c++) {
        dataset_part part = all_of(im.dataset);
        if (letter) {
            part.start[letter - im.axes] = c;
            *letter = 'i';
        }
        stored_field *field = new_field(b, channel_key(b, &im, c, channels, &taken));
        add_part(b, field, (stored_dataset){b->file, im.dataset}, &part, im.axes,
                 packing_scaled(1));
        field->centering = CENTERING_POINTS;
        for (int d = 0; im.axes[d]; d++)
            if (im.axes[d] >= 'x')
                field->geometry.axes[im.axes[d] - 'x'] =
                    (axis_geometry){im.shift[d], im.scale[d], .is_stated = true};
        TRY(finish_placement(b, field));
        TRY(add_to_steps(b, &im, field));
    }
    return HBLOCK_OK;
}

static hblock_status read_group(builder *b, const node *group)
{
    const bool holds_copies = is_image(group);
    if (holds_copies)
        TRY(read_image(b, group));
    for (size_t i = 0; i < group->children.count; i++) {
        const node *child = group->children.items[i];
        if (child->kind == NODE_GROUP)
            TRY(read_group(b, child));
        else if (!holds_copies && child->kind == NODE_UNREADABLE)
            add_warning(b, "Left out %s: %s", child->path, child->problem);
        else if (!holds_copies)
            pass_over(b, child, child->path, "it belongs to no image");
    }
    return HBLOCK_OK;
}

static hblock_status interpret(builder *b)
{
    return read_group(b, b->file->root);
}

const dialect ome_dialect = {"OME", .recognises = recognises, .interpret = interpret};

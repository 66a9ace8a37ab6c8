/* Laying the values of DataItems onto a grid's samples. */
#include "catalog/dialects/xdmf/xdmf.h"

#include <inttypes.h>
#include <string.h>

#include "catalog/words.h"
#include "store/xdmf/xdmf_tree.h"

/* Axes of length 1 may come and go, but the others must be z, y, x and the components, in this
 * order. */
static bool match_axes(const item_source *source, const int64_t wanted[4], char axes[MAX_AXES])
{
    int next = 0;
    memset(axes, 0, MAX_AXES);
    for (int d = 0; d < source->from.dataset->axis_count; d++) {
        while (source->part.count[d] > 1 && next < 4 && wanted[next] == 1)
            next++;
        if (source->part.count[d] > 1 && (next == 4 || wanted[next] != source->part.count[d]))
            return false;
        axes[d] = (char)(source->part.count[d] > 1 ? "zyxc"[next++] : 'i');
    }
    return source->from.dataset->axis_count > 0;
}

/* How many of the dataset's values come before the source's, or -1 unless those lie in one run. */
static int64_t start_of_run(const item_source *source)
{
    const node *dataset = source->from.dataset;
    int64_t first = 0, last = 0;
    for (int d = 0; d < dataset->axis_count; d++) {
        first = first * dataset->shape[d] + source->part.start[d];
        last = last * dataset->shape[d] + source->part.start[d] +
               (source->part.count[d] - 1) * max64(source->part.step[d], 1);
    }
    return last - first + 1 == source_values(source) ? first : -1;
}

static void reshape(builder *b, item_source *source, const int64_t wanted[4])
{
    const node *original = source->from.dataset;
    node *view = memcpy(NEW(b, node, 1), original, sizeof *view);
    if (source->has_own_shape || source->is_slab) {
        view->original = original;
        view->first_value = start_of_run(source);
        view->raw.is_known = false;
    }
    view->axis_count = 4;
    memcpy(view->shape, wanted, 4 * sizeof *wanted);
    source->from.dataset = view;
    source->part = all_of(view);
}

/* Whether each axis of the source is some of the grid's axes taken together, or of the components.
 * Otherwise its rows would be cut in other places than the writer's. */
static bool keeps_rows(const item_source *source, const int64_t wanted[4])
{
    const int64_t planes = wanted[0], rows = planes * wanted[1], samples = rows * wanted[2];
    int64_t entries = 1;
    for (int d = 0; d < source->from.dataset->axis_count; d++)
        if ((entries *= source->part.count[d]) != 1 && entries != planes && entries != rows &&
            entries % samples != 0)
            return false;
    return true;
}

/* A file's own shape is a fact, which only an item with flat Dimensions overrules. */
static const char *check_rows(builder *b, const node *item, const item_source *source,
                              const int64_t wanted[4])
{
    const node *dataset = source->from.dataset;
    if (keeps_rows(source, wanted) || read_sizes_from(item, "Dimensions", &(int64_t){0}, 1))
        return NULL;
    const char *problem = text_of(
        b,
        "the values in %s have the shape %s, and the grid's Dimensions ask for (%" PRId64
        ", %" PRId64 ", %" PRId64 "), slowest first; one of the two may be reversed. To take the "
        "values in their stored order, give the DataItem Dimensions=\"%" PRId64 "\"",
        source->from.file->path, shape_text(b, dataset), wanted[0], wanted[1], wanted[2],
        node_values(dataset));
    if (!source->has_own_shape)
        add_warning(b, "The grid's Dimensions were used: %s", problem);
    return source->has_own_shape ? problem : NULL;
}

/* The components are counted from the sizes, because writers give AttributeType loosely. */
const char *add_item(builder *b, const node *item, const grid_shape *shape, bool on_cells,
                     stored_field *field)
{
    int64_t size[3];
    for (int a = 0; a < 3; a++)
        size[a] = max64(shape->points[a] - on_cells, 1);
    item_source source = source_of_item(b, item);
    if (source.fault)
        return source.fault;
    const int64_t samples = size[0] * size[1] * size[2], values = source_values(&source);
    const int64_t wanted[4] = {size[2], size[1], size[0], values / samples};
    char axes[MAX_AXES];
    if (values % samples == 0 && source.from.dataset->axis_count &&
        (!source.is_slab || (start_of_run(&source) >= 0 && keeps_rows(&source, wanted))) &&
        !match_axes(&source, wanted, axes)) {
        const char *misfit = check_rows(b, item, &source, wanted);
        if (misfit)
            return misfit;
        reshape(b, &source, wanted);
    }
    if (values % samples != 0 || !match_axes(&source, wanted, axes))
        return text_of(b,
                       "its %" PRId64 " values in %s do not fit the grid's %" PRId64 " x %" PRId64
                       " x %" PRId64 " samples",
                       values, source.from.file->path, size[0], size[1], size[2]);
    for (int d = 0; axes[d]; d++)
        if (axes[d] >= 'x') {
            const int a = axes[d] - 'x';
            source.part.start[d] += shape->ghosts[a][0] * max64(source.part.step[d], 1);
            source.part.count[d] -= shape->ghosts[a][0] + shape->ghosts[a][1];
        }
    add_part(b, field, source.from, &source.part, axes, packing_scaled(1));
    return NULL;
}

/* Of the functions, only JOIN($0, $1, ...) needs no arithmetic: its items are the components. */
const char *add_items(builder *b, const node *item, const grid_shape *shape, bool on_cells,
                      stored_field *field)
{
    const char *function = xdmf_text(item, "Function");
    if (!*function)
        return add_item(b, item, shape, on_cells, field);
    const char *plain = "join", *fault = NULL;
    size_t count = 0;
    for (; count < MAX_PARTS && xdmf_child(item, "DataItem", count); count++)
        plain = text_of(b, "%s%zu", plain, count);
    if (count == 0 || strcmp(word_of(function).text, plain) != 0 || strpbrk(function, "+-*/"))
        return text_of(b, "its function %s is not supported", function);
    for (size_t i = 0; i < count && !fault; i++)
        fault = add_item(b, xdmf_child(item, "DataItem", i), shape, on_cells, field);
    return fault;
}

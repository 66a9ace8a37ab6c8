#include "catalog/dialects/xdmf/xdmf.h"

#include <inttypes.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"
#include "catalog/curves.h"
#include "catalog/placement.h"
#include "catalog/words.h"
#include "store/xdmf/xdmf_tree.h"

typedef struct {
    int axis_count;
    int64_t points[3];
    geometry geometry; /* The axes that have no list. */
    number_list lists[3];
    const char *geometry_problem;
    const node *positions; /* The Geometry, if it is curved. */
    stored_field *terms[3];
} grid_mesh;

/* Both items start with z. */
static hblock_status read_origin_and_spacing(builder *b, const node *element, grid_mesh *mesh)
{
    number_list lists[2];
    for (size_t i = 0; i < 2; i++) {
        TRY(read_item(b, xdmf_child(element, "DataItem", i), &lists[i], &mesh->geometry_problem));
        if (!mesh->geometry_problem && (lists[i].count < mesh->axis_count || lists[i].count > 3))
            mesh->geometry_problem = "its origin or spacing is not one number for each axis";
        if (mesh->geometry_problem)
            return HBLOCK_OK;
    }
    for (int a = 0; a < min64(lists[0].count, lists[1].count); a++)
        mesh->geometry.axes[a] = (axis_geometry){.origin = lists[0].values[lists[0].count - 1 - a],
                                                 .spacing = lists[1].values[lists[1].count - 1 - a],
                                                 .is_stated = true};
    return HBLOCK_OK;
}

/* Some codes write even a Cartesian mesh as whole arrays of positions. */
static hblock_status read_position_array(builder *b, const node *item, int axis, grid_mesh *mesh)
{
    const item_source source = source_of_item(b, item);
    const node *dataset = source.from.dataset;
    bool fits = !source.fault && !source.is_slab && source.from.file != b->file &&
                dataset->axis_count == mesh->axis_count;
    for (int a = 0; fits && a < mesh->axis_count; a++)
        fits = dataset->shape[mesh->axis_count - 1 - a] == mesh->points[a] &&
               mesh->points[a] <= MAX_LIST_LENGTH;
    hblock_attribute values = {0};
    if (fits)
        TRY(read_separable(b, source.from, mesh->axis_count - 1 - axis, &values));
    mesh->lists[axis] = numbers_of(b, &values);
    return HBLOCK_OK;
}

/* A 2D mesh whose z is not the same everywhere is a surface in space. */
static hblock_status take_plane_height(builder *b, const node *item, grid_mesh *mesh, bool *is_flat)
{
    grid_mesh trial = *mesh;
    for (int a = 0; a < 2; a++)
        TRY(read_position_array(b, item, a, &trial));
    *is_flat = trial.lists[0].count && trial.lists[1].count;
    if (*is_flat)
        mesh->geometry.axes[2].origin = trial.lists[0].values[0];
    return HBLOCK_OK;
}

static hblock_status read_geometry(builder *b, const node *element, grid_mesh *mesh)
{
    const word kind = word_of(xdmf_type(element, "GeometryType", "XYZ"));
    if (word_in(kind, "origindxdydz origindxdy"))
        return read_origin_and_spacing(b, element, mesh);
    const bool has_lists = word_in(kind, "vxvyvz vxvy");
    bool is_flat = true;
    for (int a = 0; a < mesh->axis_count && !mesh->geometry_problem; a++) {
        const node *item = xdmf_child(element, "DataItem", (size_t)a);
        if (has_lists)
            TRY(read_item(b, item, &mesh->lists[a], &mesh->geometry_problem));
        else if (xdmf_child(element, "DataItem", 1))
            TRY(read_position_array(b, item, a, mesh));
        is_flat &= has_lists || (mesh->lists[a].count &&
                                 axis_of_list(mesh->lists[a], true, &(axis_geometry){0}));
        if (has_lists && !mesh->geometry_problem && mesh->lists[a].count != mesh->points[a])
            mesh->geometry_problem =
                text_of(b,
                        "its Geometry has %" PRId64 " coordinates on %c, and its Topology %" PRId64
                        " points",
                        mesh->lists[a].count, axis_letter(a), mesh->points[a]);
    }
    const node *third =
        mesh->axis_count == 2 && !has_lists ? xdmf_child(element, "DataItem", 2) : NULL;
    if (is_flat && third && may_curve(b))
        TRY(take_plane_height(b, third, mesh, &is_flat));
    if (!is_flat && may_curve(b))
        mesh->positions = element;
    if (!is_flat || mesh->geometry_problem)
        memset(mesh->lists, 0, sizeof mesh->lists);
    return HBLOCK_OK;
}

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

static void reshape(builder *b, item_source *source, const int64_t wanted[4])
{
    const node *original = source->from.dataset;
    node *view = memcpy(NEW(b, node, 1), original, sizeof *view);
    if (source->has_own_shape) {
        view->original = original;
        view->raw.is_known = false;
    }
    view->axis_count = 4;
    memcpy(view->shape, wanted, 4 * sizeof *wanted);
    source->from.dataset = view;
    source->part = all_of(view);
}

/* Whether each axis of the dataset is some of the grid's axes taken together, or of the components.
 * Otherwise its rows would be cut in other places than the writer's. */
static bool keeps_rows(const node *dataset, const int64_t wanted[4])
{
    const int64_t planes = wanted[0], rows = planes * wanted[1], samples = rows * wanted[2];
    int64_t entries = 1;
    for (int d = 0; d < dataset->axis_count; d++)
        if ((entries *= dataset->shape[d]) != 1 && entries != planes && entries != rows &&
            entries % samples != 0)
            return false;
    return true;
}

/* A file's own shape is a fact, which only an item with flat Dimensions overrules. */
static const char *check_rows(builder *b, const node *item, const item_source *source,
                              const int64_t wanted[4])
{
    const node *dataset = source->from.dataset;
    if (keeps_rows(dataset, wanted) || read_sizes_from(item, "Dimensions", &(int64_t){0}, 1))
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
static const char *add_item(builder *b, const node *item, const int64_t size[3],
                            stored_field *field)
{
    item_source source = source_of_item(b, item);
    if (source.fault)
        return source.fault;
    const int64_t samples = size[0] * size[1] * size[2], values = source_values(&source);
    const int64_t wanted[4] = {size[2], size[1], size[0], values / samples};
    char axes[MAX_AXES];
    if (values % samples == 0 && !source.is_slab && source.from.dataset->axis_count &&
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
    add_part(b, field, source.from, &source.part, axes, packing_scaled(1));
    return NULL;
}

/* Of the functions, only JOIN($0, $1, ...) needs no arithmetic: its items are the components. */
static const char *add_items(builder *b, const node *item, const int64_t size[3],
                             stored_field *field)
{
    const char *function = xdmf_text(item, "Function");
    if (!*function)
        return add_item(b, item, size, field);
    const char *plain = "join", *fault = NULL;
    size_t count = 0;
    for (; count < MAX_PARTS && xdmf_child(item, "DataItem", count); count++)
        plain = text_of(b, "%s%zu", plain, count);
    if (count == 0 || strcmp(word_of(function).text, plain) != 0 || strpbrk(function, "+-*/"))
        return text_of(b, "its function %s is not supported", function);
    for (size_t i = 0; i < count && !fault; i++)
        fault = add_item(b, xdmf_child(item, "DataItem", i), size, field);
    return fault;
}

static stored_field *component_of(builder *b, const stored_field *all, int component)
{
    const stored_block *block = first_block(all);
    dataset_part taken = all_of(block->dataset);
    char axes[MAX_AXES];
    memcpy(axes, block->form->axes, sizeof axes);
    for (int d = 0; axes[d]; d++) {
        taken.start[d] =
            block->start[d] + (axes[d] == 'c' ? component * max64(block->form->step[d], 1) : 0);
        taken.step[d] = block->form->step[d];
        axes[d] = (char)(axes[d] == 'c' ? 'i' : axes[d]);
        taken.count[d] =
            axes[d] == 'i' ? 1 : all->size[axes[d] - 'x'] + 2 * all->skipped[axes[d] - 'x'];
    }
    stored_field *one = new_field(b, all->key);
    add_part(b, one, (stored_dataset){block->file, block->dataset}, &taken, axes,
             packing_scaled(1));
    return one;
}

/* The Geometry has an item for each coordinate, or one for all. */
static const char *take_positions(builder *b, grid_mesh *mesh)
{
    for (size_t i = 0; i < 3 && (i == 0 || xdmf_child(mesh->positions, "DataItem", i)); i++) {
        stored_field *values = mesh->terms[i] = new_field(b, "/Geometry");
        const char *fault =
            add_item(b, xdmf_child(mesh->positions, "DataItem", i), mesh->points, values);
        const int count = values->component_count;
        if (fault ||
            (xdmf_child(mesh->positions, "DataItem", 1) ? count != 1 : count < 2 || count > 3))
            return fault ? fault
                         : "its Geometry does not have two or three coordinates for each point";
        for (int c = 0; count > 1 && c < count; c++)
            mesh->terms[c] = component_of(b, values, c);
    }
    return NULL;
}

static hblock_status place(builder *b, const grid_mesh *mesh, stored_field *field)
{
    field->geometry = mesh->geometry;
    field->geometry_problem = mesh->geometry_problem;
    for (int a = 0; a < 3; a++) {
        field->lacks_axis[a] = mesh->points[a] == 1;
        if (mesh->lists[a].count && place_by_list(b, field, a, mesh->lists[a]) != LIST_FITS)
            field->geometry_problem = text_of(
                b, "its coordinates on %c neither rise nor fall throughout", axis_letter(a));
    }
    curve *bent = mesh->terms[0] ? changed_curve(b, field) : NULL;
    for (int a = 0; a < 3 && mesh->terms[a]; a++)
        set_term(field, mesh->terms[a], bent, a);
    field->geometry.curve = bent;
    return finish_placement(b, field);
}

static hblock_status read_attribute(builder *b, const grid_mesh *mesh, const node *attribute,
                                    field_list *found)
{
    const char *name = xdmf_text(attribute, "Name"), *centre = xdmf_text(attribute, "Center");
    stored_field *field = new_field(b, text_of(b, "/%s", *name ? name : "unnamed"));
    const bool on_cells = is_alike(centre, "Cell");
    int64_t size[3];
    for (int a = 0; a < 3; a++)
        size[a] = max64(mesh->points[a] - on_cells, 1);
    const char *fault = *centre && !on_cells && !is_alike(centre, "Node")
                            ? text_of(b, "its Center is %s, and not Node or Cell", centre)
                            : add_items(b, xdmf_child(attribute, "DataItem", 0), size, field);
    if (fault) {
        add_warning(b, "Left out %s: %s", field->key + 1, fault);
        return HBLOCK_OK;
    }
    field->centering = on_cells ? CENTERING_CELLS : CENTERING_POINTS;
    field->keeps_whole_key = true;
    *APPEND(b, *found) = field;
    return place(b, mesh, field);
}

hblock_status read_xdmf_grid(builder *b, const node *grid, const node *topology,
                             const node *placement, field_list *found)
{
    const char *kind = xdmf_type(topology, "TopologyType", "missing");
    int64_t sizes[3];
    grid_mesh mesh = {
        read_sizes_from(topology,
                        node_attribute(topology, "Dimensions") ? "Dimensions" : "NumberOfElements",
                        sizes, 3),
        {1, 1, 1},
        .geometry = geometry_default()};
    if (!xdmf_is_structured(kind) || mesh.axis_count < 2) {
        add_warning(
            b, "Left out the grid %s: %s", xdmf_text(grid, "Name"),
            xdmf_is_structured(kind)
                ? "its Dimensions are not valid, or beyond the limit of 2^50"
                : text_of(b, "its topology is %s, and only structured grids are read", kind));
        return HBLOCK_OK;
    }
    for (int a = 0; a < mesh.axis_count; a++)
        mesh.points[a] = sizes[mesh.axis_count - 1 - a];
    mesh.axis_count -= *kind == '2' && mesh.axis_count == 3 && mesh.points[2] == 1;
    TRY(read_geometry(b, placement, &mesh));
    const char *fault = mesh.positions ? take_positions(b, &mesh) : NULL;
    if (fault) {
        memset(mesh.terms, 0, sizeof mesh.terms);
        add_warning(b, "Left out the positions of a curved grid, which is shown by its indices: %s",
                    fault);
    }
    for (size_t i = 0; i < grid->children.count; i++)
        if (xdmf_is(grid->children.items[i], "Attribute"))
            TRY(read_attribute(b, &mesh, grid->children.items[i], found));
    return HBLOCK_OK;
}

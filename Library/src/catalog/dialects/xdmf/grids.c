#include "catalog/dialects/xdmf/xdmf.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"
#include "catalog/curves.h"
#include "catalog/placement.h"
#include "catalog/words.h"
#include "store/xdmf/xdmf_tree.h"

typedef struct {
    int axis_count;
    grid_shape shape;
    geometry geometry; /* The axes that have no list. */
    number_list lists[3];
    const char *geometry_problem;
    const node *positions; /* The Geometry, if it is curved. */
    stored_field *terms[3];
    uint64_t fingerprint; /* Of the terms. */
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
        fits = dataset->shape[mesh->axis_count - 1 - a] == mesh->shape.points[a] &&
               mesh->shape.points[a] <= MAX_LIST_LENGTH;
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

static bool has_lists_of(const grid_mesh *mesh, bool is_reversed)
{
    for (int a = 0; a < mesh->axis_count; a++)
        if (mesh->lists[a].count != mesh->shape.points[is_reversed ? mesh->axis_count - 1 - a : a])
            return false;
    return true;
}

/* ParaView's XDMF 3 writer gives the Dimensions of such a grid with x first. */
static hblock_status read_lists(builder *b, const node *element, grid_mesh *mesh)
{
    for (int a = 0; a < mesh->axis_count && !mesh->geometry_problem; a++)
        TRY(read_item(b, xdmf_child(element, "DataItem", (size_t)a), &mesh->lists[a],
                      &mesh->geometry_problem));
    const bool is_reversed = !has_lists_of(mesh, false) && has_lists_of(mesh, true);
    if (is_reversed)
        add_note(b, "The Topology's Dimensions were taken with x first, as only then do they fit "
                    "the Geometry");
    for (int a = 0; a < mesh->axis_count && !mesh->geometry_problem; a++)
        if (is_reversed)
            mesh->shape.points[a] = mesh->lists[a].count;
        else if (mesh->lists[a].count != mesh->shape.points[a])
            mesh->geometry_problem =
                text_of(b,
                        "its Geometry has %" PRId64 " coordinates on %c, and its Topology %" PRId64
                        " points",
                        mesh->lists[a].count, axis_letter(a), mesh->shape.points[a]);
    if (mesh->geometry_problem)
        memset(mesh->lists, 0, sizeof mesh->lists);
    return HBLOCK_OK;
}

static hblock_status read_geometry(builder *b, const node *element, grid_mesh *mesh)
{
    const word kind = word_of(xdmf_type(element, "GeometryType", "XYZ"));
    if (word_in(kind, "origindxdydz origindxdy"))
        return read_origin_and_spacing(b, element, mesh);
    if (word_in(kind, "vxvyvz vxvy"))
        return read_lists(b, element, mesh);
    bool is_flat = true;
    for (int a = 0; a < mesh->axis_count; a++) {
        if (xdmf_child(element, "DataItem", 1))
            TRY(read_position_array(b, xdmf_child(element, "DataItem", (size_t)a), a, mesh));
        is_flat &= mesh->lists[a].count && axis_of_list(mesh->lists[a], true, &(axis_geometry){0});
    }
    const node *third = mesh->axis_count == 2 ? xdmf_child(element, "DataItem", 2) : NULL;
    if (is_flat && third && may_curve(b))
        TRY(take_plane_height(b, third, mesh, &is_flat));
    if (!is_flat && may_curve(b))
        mesh->positions = element;
    if (!is_flat)
        memset(mesh->lists, 0, sizeof mesh->lists);
    return HBLOCK_OK;
}

/* VisIt's GhostOffsets count the layers below and above on each axis, slowest first. The user's
 * own count of layers replaces them. */
static void strip_ghosts(builder *b, const node *grid, grid_mesh *mesh)
{
    number_list layers = {0};
    bool is_stated = false;
    for (size_t i = 0; i < grid->children.count; i++) {
        const node *child = grid->children.items[i];
        if (xdmf_is(child, "Information") && is_alike(xdmf_text(child, "Name"), "GhostOffsets")) {
            layers = xdmf_numbers(b, xdmf_text(child, "Value"), 0);
            is_stated = true;
        }
    }
    const int axes = (int)min64(layers.count, 8) / 2;
    bool fits = layers.count == 6 || layers.count == 2 * (int64_t)mesh->axis_count;
    for (int64_t i = 0; fits && i < layers.count; i++) {
        const int64_t points = mesh->shape.points[axes - 1 - i / 2];
        const double own = layers.values[i], both = own + layers.values[i ^ 1];
        fits = own >= 0 && own == floor(own) && (both == 0 || both + 2 <= (double)points);
    }
    if (is_stated && !fits)
        add_warning(
            b,
            "The GhostOffsets of a grid do not fit its Dimensions, so its ghost layers are shown");
    for (int a = 0; fits && a < axes; a++) {
        if (b->settings->stored_ghosts[a])
            continue;
        int64_t *ghosts = mesh->shape.ghosts[a];
        for (int end = 0; end < 2; end++)
            ghosts[end] = (int64_t)layers.values[2 * (axes - 1 - a) + end];
        axis_geometry *axis = &mesh->geometry.axes[a];
        axis->origin += axis->is_stated ? (double)ghosts[0] * axis->spacing : 0;
        if (mesh->lists[a].count) {
            mesh->lists[a].values += ghosts[0];
            mesh->lists[a].count -= ghosts[0] + ghosts[1];
        }
    }
}

static hblock_status place(builder *b, const grid_mesh *mesh, stored_field *field)
{
    field->geometry = mesh->geometry;
    field->geometry_problem = mesh->geometry_problem;
    for (int a = 0; a < 3; a++) {
        field->lacks_axis[a] = mesh->shape.points[a] == 1;
        if (mesh->lists[a].count && place_by_list(b, field, a, mesh->lists[a]) != LIST_FITS)
            field->geometry_problem = text_of(
                b, "its coordinates on %c neither rise nor fall throughout", axis_letter(a));
    }
    curve *bent = mesh->terms[0] ? changed_curve(b, field) : NULL;
    for (int a = 0; a < 3 && mesh->terms[a]; a++)
        set_term(field, mesh->terms[a], bent, a);
    if (bent)
        bent->fingerprint = mesh->fingerprint;
    field->geometry.curve = bent;
    return finish_placement(b, field);
}

static hblock_status read_attribute(builder *b, const grid_mesh *mesh, const node *attribute,
                                    field_list *found)
{
    const char *name = xdmf_text(attribute, "Name"), *centre = xdmf_text(attribute, "Center");
    stored_field *field = new_field(b, text_of(b, "/%s", *name ? name : "unnamed"));
    const bool on_cells = is_alike(centre, "Cell");
    const char *fault =
        *centre && !on_cells && !is_alike(centre, "Node")
            ? text_of(b, "its Center is %s, and not Node or Cell", centre)
            : add_items(b, xdmf_child(attribute, "DataItem", 0), &mesh->shape, on_cells, field);
    if (fault) {
        add_warning(b, "Left out %s: %s", field->key + 1, fault);
        return HBLOCK_OK;
    }
    field->centering = on_cells ? CENTERING_CELLS : CENTERING_POINTS;
    field->keeps_whole_key = true;
    if (is_alike(xdmf_type(attribute, "AttributeType", ""), "Vector"))
        field->basis = BASIS_UNSTATED;
    static const char *const upper_triangle[] = {"xx", "xy", "xz", "yy", "yz", "zz"};
    if (field->component_count == 6 &&
        is_alike(xdmf_type(attribute, "AttributeType", ""), "Tensor6"))
        field->component_names = upper_triangle;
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
        {.points = {1, 1, 1}},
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
        mesh.shape.points[a] = sizes[mesh.axis_count - 1 - a];
    mesh.axis_count -= *kind == '2' && mesh.axis_count == 3 && mesh.shape.points[2] == 1;
    TRY(read_geometry(b, placement, &mesh));
    strip_ghosts(b, grid, &mesh);
    const char *fault =
        mesh.positions ? take_positions(b, mesh.positions, &mesh.shape, mesh.terms) : NULL;
    if (fault) {
        memset(mesh.terms, 0, sizeof mesh.terms);
        add_warning(b, "Left out the positions of a curved grid, which is shown by its indices: %s",
                    fault);
    }
    mesh.fingerprint = fingerprint_of_positions(b, mesh.terms);
    for (size_t i = 0; i < grid->children.count; i++)
        if (xdmf_is(grid->children.items[i], "Attribute"))
            TRY(read_attribute(b, &mesh, grid->children.items[i], found));
    return HBLOCK_OK;
}

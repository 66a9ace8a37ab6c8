/* openPMD 1.x meshes, and the field maps of its BeamPhysics extension. */
#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/dialects/openpmd/levels.h"
#include "catalog/placement.h"
#include "catalog/plain/axes.h"
#include "catalog/staggering.h"
#include "catalog/words.h"

#include <math.h>

typedef struct {
    const node *record;
    const node *holder; /* Of the mesh's attributes: the record, or for a field map its group. */
    char labels[4];     /* The order of the attributes that have a value for each axis. */
    int axis_count;
    hblock_system system; /* Auto if it is Cartesian. */
} mesh;

static bool recognises(const node *root)
{
    return node_attribute(root, "openPMD") != NULL;
}

static const char *text_or(const node *object, const char *name, const char *absent)
{
    const char *text = attribute_text(node_attribute(object, name));
    return text ? text : absent;
}

/* The letter of the axis that a label, or the name of a component, stands for. */
static char axis_named(const mesh *m, const char *label)
{
    const word name = word_of(label);
    const bool is_sphere = m->system == HBLOCK_SYSTEM_SPHERICAL;
    if (!m->system)
        return axis_of_label(label);
    if (word_in(name, "p phi"))
        return is_sphere ? 'z' : 'y';
    return (char)(word_in(name, "r")                 ? 'x'
                  : word_in(name, "t theta")         ? 'y'
                  : word_in(name, "z") && !is_sphere ? 'z'
                                                     : '?');
}

/* NULL if the mesh can be shown. */
static const char *read_labels(builder *b, mesh *m)
{
    const char *kind =
        text_or(m->holder, "geometry", text_or(m->holder, "gridGeometry", "cartesian"));
    if (word_in(word_of(kind), "cylindrical spherical"))
        m->system = word_in(word_of(kind), "spherical") ? HBLOCK_SYSTEM_SPHERICAL
                                                        : HBLOCK_SYSTEM_CYLINDRICAL;
    else if (!word_in(word_of(kind), "cartesian rectangular"))
        return text_of(b, "its geometry is %s, which is not supported", kind);
    const hblock_attribute *labels = node_attribute(m->holder, "axisLabels");
    if (!attribute_text(labels) || labels->count > 3)
        return "it lacks axisLabels for up to three axes";
    m->axis_count = (int)labels->count;
    for (size_t i = 0; i < labels->count && i < sizeof m->labels; i++)
        m->labels[i] = axis_named(m, ((const char *const *)labels->values)[i]);
    if (strspn(m->labels, "xyz") != labels->count || !axes_are_valid(m->labels))
        return m->system ? "its axisLabels do not fit its geometry"
                         : "its axisLabels are not x, y and z";
    return NULL;
}

/* False, and `by_axis` unchanged, unless there is a number for each label. */
static bool read_per_axis(const mesh *m, const hblock_attribute *attribute, double by_axis[3])
{
    double numbers[3];
    if (attribute_numbers(attribute, numbers, 3) != m->axis_count)
        return false;
    for (int i = 0; i < m->axis_count; i++)
        by_axis[m->labels[i] - 'x'] = numbers[i];
    return true;
}

static void read_geometry(builder *b, const mesh *m, stored_field *field)
{
    static const char *const offsets[] = {"gridGlobalOffset", "gridOriginOffset", NULL};
    const double unit = attribute_number_or(m->holder, "gridUnitSI", 1);
    double spacing[3] = {1, 1, 1}, offset[3] = {0}, lower[3] = {0}, units[3] = {unit, unit, unit};
    const hblock_attribute *stated_offset = first_attribute(m->holder, offsets);
    if (!read_per_axis(m, node_attribute(m->holder, "gridSpacing"), spacing) ||
        (stated_offset && !read_per_axis(m, stated_offset, offset)))
        field->geometry_problem =
            "its gridSpacing or gridGlobalOffset is not one number for each axis";
    read_per_axis(m, node_attribute(m->holder, "gridLowerBound"), lower);
    read_per_axis(m, node_attribute(m->holder, "gridUnitSI"), units);
    for (int a = 0; a < 3; a++) {
        const double scale = !b->settings->apply_scaling || field->lacks_axis[a] ? 1 : units[a];
        field->geometry.axes[a] =
            (axis_geometry){.origin = (offset[a] + lower[a] * spacing[a]) * scale,
                            .spacing = spacing[a] * scale,
                            .is_stated = true};
    }
}

/* A constant component is a group with a value and a shape. It stands in for a dataset. */
static const node *constant_dataset(builder *b, const node *group)
{
    const hblock_attribute *value = node_attribute(group, "value");
    double shape[3], number;
    node *made = NEW(b, node, 1);
    *made = *group;
    made->axis_count = attribute_numbers(node_attribute(group, "shape"), shape, 3);
    if (!attribute_numbers(value, &number, 1) || value->type == HBLOCK_TEXT)
        return group;
    for (int d = 0; d < made->axis_count; d++)
        made->shape[d] = shape[d] >= 0 && shape[d] <= (double)MAX_SAMPLES ? (int64_t)shape[d] : 0;
    made->kind = NODE_DATASET;
    made->element = (element_kind){.type = value->type, .parts = 1};
    return made;
}

/* A constant's shape follows axisLabels, unless it repeats that of a dataset in its record. */
static bool is_stored_reversed(const mesh *m, const node *component, const node *dataset)
{
    const char *order = text_or(component, "gridDataOrder", text_or(m->holder, "dataOrder", "C"));
    bool is_like_stored = dataset == component;
    for (size_t i = 0; i < m->record->children.count; i++) {
        const node *other = m->record->children.items[i];
        is_like_stored |= other->kind == NODE_DATASET &&
                          memcmp(other->shape, dataset->shape, sizeof other->shape) == 0;
    }
    return is_like_stored && word_in(word_of(order), "f");
}

static const char *add_record_component(builder *b, const mesh *m, const node *component,
                                        stored_field *field)
{
    const node *dataset =
        component->kind == NODE_GROUP ? constant_dataset(b, component) : component;
    const char *reason = why_no_field(b, dataset);
    if (reason)
        return reason;
    if (dataset->axis_count != m->axis_count)
        return text_of(b, "it has %d axisLabels for the shape %s", m->axis_count,
                       shape_text(b, dataset));
    const bool is_reversed = is_stored_reversed(m, component, dataset);
    char axes[MAX_AXES] = "";
    for (int d = 0; d < m->axis_count; d++)
        axes[d] = m->labels[is_reversed ? m->axis_count - 1 - d : d];
    const double scale =
        attribute_number_or(component, "unitSI", 1) *
        (m->holder == m->record ? 1 : attribute_number_or(m->holder, "fieldScale", 1));
    stored_component *added = add_component(b, field, dataset, axes, packing_scaled(scale));
    added->name = component == m->record ? NULL : component->name;
    added->is_constant = dataset != component;
    added->constant = attribute_number_or(component, "value", 0);
    read_per_axis(m, node_attribute(component, "position"), added->position);
    for (int a = 0; a < 3; a++)
        if (!(fabs(added->position[a]) <= 1))
            return "its position lies outside the cell";
    return NULL;
}

static void read_mesh(builder *b, mesh m, const node *iteration, field_list *found)
{
    stored_field *field = new_field(b, key_of(b, m.record, iteration));
    const char *reason = m.record->kind == NODE_UNREADABLE ? m.record->problem : read_labels(b, &m);
    if (!reason && m.record->children.count == 0)
        reason = add_record_component(b, &m, m.record, field);
    for (size_t i = 0; !reason && i < m.record->children.count; i++)
        reason = add_record_component(b, &m, m.record->children.items[i], field);
    if (reason && strstr(reason, "geometry"))
        add_warning(b, "Left out %s: %s", field->key, reason);
    else if (reason)
        add_note(b, "Left out %s: %s", field->key, reason);
    if (reason)
        return;
    read_geometry(b, &m, field);
    field->geometry.system.kind = m.system;
    stored_component *parts = field->components.items;
    if (m.system && field->components.count == 3 && axis_named(&m, parts->name) == 'z') {
        /* By name, phi comes before r and theta. */
        const stored_component in_order[] = {parts[1], parts[2], parts[0]};
        memcpy(parts, in_order, sizeof in_order);
    }
    field->attributes = m.record->attributes;
    *APPEND(b, *found) = field;
}

/* ADIOS2 cannot delete attributes, so a table gives the last step that has had each group. */
static bool is_left_over(const node *root, const node *record)
{
    const node *groups = node_child(root, "__openPMD_groups");
    return groups && record->kind == NODE_GROUP &&
           attribute_number_or(node_find(groups, record->parent->path), record->name, -1) !=
               attribute_number_or(groups, "data", -1);
}

static hblock_status read_iteration(builder *b, const node *iteration, double number,
                                    bool is_field_map)
{
    const char *meshes_path = text_or(b->file->root, "meshesPath", "meshes");
    const node *meshes = is_field_map ? iteration : node_find(iteration, meshes_path);
    field_list fields = {0};
    for (size_t i = 0; meshes && i < meshes->children.count; i++) {
        const node *record = meshes->children.items[i];
        if (b->store_has_steps && is_left_over(b->file->root, record))
            continue;
        read_mesh(b, (mesh){.record = record, .holder = is_field_map ? meshes : record}, iteration,
                  &fields);
    }
    for (size_t i = 0; !is_field_map && i < iteration->children.count; i++)
        if (!meshes || strncmp(meshes->path, iteration->children.items[i]->path,
                               strlen(iteration->children.items[i]->path)) != 0)
            add_note(b, "Not a field: %s, as it lies outside meshesPath",
                     key_of(b, iteration->children.items[i], iteration));
    field_list refined = {0};
    TRY(join_levels(b, iteration, &fields, &refined));
    settle_positions(b, fields);
    for (size_t i = 0; i < refined.count; i++)
        *APPEND(b, fields) = refined.items[i];
    for (size_t i = 0; i < fields.count; i++)
        TRY(finish_placement(b, fields.items[i]));

    step *moment = add_step(b);
    moment->has_number = true;
    moment->number = number;
    moment->has_time = time_attribute(iteration, &moment->time);
    if (b->settings->apply_scaling)
        moment->time *= attribute_number_or(iteration, "timeUnitSI", 1);
    moment->has_time = moment->has_time && isfinite(moment->time);
    moment->attributes = iteration->attributes;
    return add_fields(b, moment, fields);
}

static hblock_status interpret(builder *b)
{
    const node *root = b->file->root;
    const char *field_maps = text_or(root, "externalFieldPath", NULL);
    const char *pattern = field_maps ? field_maps : text_or(root, "basePath", "/data/%T/");
    const node *base = node_find(root, copy_text(b, pattern, strcspn(pattern, "%")));
    for (size_t i = 0; base && i < base->children.count; i++) {
        name_number number;
        const node *iteration = base->children.items[i];
        if (last_number(iteration->name, &number) && number.length == strlen(iteration->name))
            TRY(read_iteration(b, iteration, number.value, field_maps != NULL));
    }
    /* With variable-based encoding, the store's own steps are the iterations. */
    if (base && b->steps.count == 0)
        TRY(read_iteration(b, base, attribute_number_or(base, "snapshot", 0), field_maps != NULL));
    return HBLOCK_OK;
}

/* Such a file numbers its iterations in its names, and its container's steps only mark flushes. */
static bool has_iteration_groups(const node *root)
{
    const char *encoding = text_or(root, "iterationEncoding", NULL);
    return encoding ? !word_in(word_of(encoding), "variablebased")
                    : !node_attribute(node_child(root, "data"), "snapshot");
}

const dialect openpmd_dialect = {"openPMD", .recognises = recognises, .interpret = interpret,
                                 .has_one_tree = has_iteration_groups};

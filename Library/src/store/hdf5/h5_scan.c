#include "store/hdf5/h5_scan.h"

#include "base/numbers.h"
#include "store/hdf5/h5_dataset.h"
#include "store/hdf5/h5_links.h"
#include "store/hdf5/h5_type.h"

#include <stdio.h>

/* A long double, with room for padding in a compound. */
#define MAX_NUMBER_BYTES 32

typedef struct {
    arena *memory;
    object_register met;
    int64_t objects;
    node *root;
    h5_guard guard;

    bool has_plain_addresses;
    hblock_status status;
    bool message_has_path;
    hblock_error *error;
} scan;

typedef struct {
    scan *scan;
    node *group;
    int depth;
} group_walk;

static hblock_status add_child(const group_walk *walk, const char *name, node **child)
{
    scan *s = walk->scan;
    if (walk->depth >= MAX_GROUP_DEPTH)
        return FAIL(s->error, HBLOCK_ERROR_FORMAT, "groups nest deeper than the limit of %d",
                    MAX_GROUP_DEPTH);
    if (++s->objects > MAX_OBJECTS)
        return FAIL(s->error, HBLOCK_ERROR_FORMAT,
                    "there are more groups and datasets than the limit of %d", MAX_OBJECTS);
    *child = node_add(s->memory, walk->group, name);
    return *child ? HBLOCK_OK : FAIL_MEMORY(s->error);
}

static hblock_status mark_unreadable(scan *s, node *object, const char *problem)
{
    object->kind = NODE_UNREADABLE;
    object->problem = arena_copy(s->memory, problem, strlen(problem));
    return object->problem ? HBLOCK_OK : FAIL_MEMORY(s->error);
}

/* A second link to an object shows it again, as when steps share a field that does not change. */
static hblock_status repeat(const group_walk *walk, const node *original)
{
    node *copy = walk->group;
    const node named = *copy;
    *copy = *original;
    copy->name = named.name;
    copy->path = named.path;
    copy->parent = named.parent;
    copy->children = named.children;
    for (size_t i = 0; i < original->children.count; i++) {
        node *child;
        TRY(add_child(walk, original->children.items[i]->name, &child));
        TRY(repeat(&(group_walk){walk->scan, child, walk->depth + 1}, original->children.items[i]));
    }
    return HBLOCK_OK;
}

static bool is_ancestor(const node *candidate, const node *object)
{
    while (object && object != candidate)
        object = object->parent;
    return object != NULL;
}

/* With the place of contiguous values, a later read need not call HDF5 at all. */
static hblock_status note_address(scan *s, hid_t id, haddr_t address, unsigned long file_number,
                                  node *dataset)
{
    SCOPED_ID type = H5Dget_type(id);
    h5_type kind;
    if (!h5_classify(type, &kind))
        return H5_FAIL(s->error, "cannot tell the type");
    if (kind.is_plain && file_number == s->met.own_file && address <= INT64_MAX)
        dataset->raw = (raw_place){true, kind.is_swapped, (int64_t)address, 0};
    return HBLOCK_OK;
}

/* HDF5 would read far past the end of a chunk. */
static bool has_impossible_size(hid_t id, const node *dataset)
{
    if (!dataset->element.is_narrowed)
        return false;
    SCOPED_ID type = H5Dget_type(id);
    return H5Tget_size(type) > MAX_NUMBER_BYTES * (size_t)dataset->element.parts;
}

static hblock_status scan_dataset(scan *s, hid_t id, unsigned long file_number, node *dataset)
{
    const haddr_t address = s->has_plain_addresses ? H5Dget_offset(id) : HADDR_UNDEF;
    SCOPED_ID creation = address == HADDR_UNDEF ? H5Dget_create_plist(id) : H5I_INVALID_HID;
    const bool lies_elsewhere = address == HADDR_UNDEF && (H5Pget_layout(creation) == H5D_VIRTUAL ||
                                                           H5Pget_external_count(creation) != 0);
    s->root->may_differ |= lies_elsewhere;
    hblock_error cause;
    const hblock_status status =
        lies_elsewhere ? h5_survey_sources(&s->guard, id, false, &cause) : HBLOCK_OK;
    if (status != HBLOCK_OK)
        return status == HBLOCK_ERROR_MEMORY ? FAIL_MEMORY(s->error)
                                             : mark_unreadable(s, dataset, cause.message);
    TRY(h5_measure(id, dataset, s->error));
    if (has_impossible_size(id, dataset))
        return mark_unreadable(s, dataset, "its type is damaged: no number has so many bytes");
    TRY(h5_name_members(id, s->memory, dataset, s->error));
    if (address != HADDR_UNDEF)
        TRY(note_address(s, id, address, file_number, dataset));
    dataset->has_gaps = h5_integers_have_gaps(id, dataset);
    if (!lies_elsewhere)
        TRY(h5_read_table(id, s->memory, dataset, s->error));
    const hblock_attribute *scales = node_attribute(dataset, "DIMENSION_LIST");
    if (scales && scales->count == 0 && dataset->axis_count > 0 &&
        dataset->axis_count <= MAX_DATASET_AXES)
        TRY(note_scales(&s->met, id, file_number, s->memory, dataset, s->error));
    /* An unlimited virtual dataset shrinks to nothing without its sources. */
    if (node_values(dataset) == 0 && h5_require_sources(id, dataset, NULL, &cause) != HBLOCK_OK)
        return mark_unreadable(s, dataset, cause.message);
    return HBLOCK_OK;
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *context);

static hblock_status scan_object(group_walk *walk, hid_t id)
{
    scan *s = walk->scan;
    node *object = walk->group;
    H5O_info_t info;
    if (H5Oget_info2(id, &info, H5O_INFO_BASIC | H5O_INFO_NUM_ATTRS) < 0)
        return H5_FAIL(s->error, "cannot read the object's header");
    if (object == s->root)
        s->met.own_file = info.fileno;
    const char *identity = identity_of(&s->met, id, info.fileno, info.addr);
    void **first = identity ? table_slot(&s->met.scratch, &s->met.visited, identity) : NULL;
    if (!first)
        return FAIL_MEMORY(s->error);
    if (*first) /* A link back to a group above is left empty. */
        return is_ancestor(*first, object) ? HBLOCK_OK : repeat(walk, *first);
    *first = object;

    if (info.num_attrs)
        TRY(h5_read_attributes(id, s->memory, object, s->error));
    if (info.type == H5O_TYPE_DATASET)
        return scan_dataset(s, id, info.fileno, object);
    if (info.type == H5O_TYPE_GROUP &&
        H5Literate(id, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, visit_link, walk) < 0)
        return H5_FAIL(s->error, "cannot list the group");
    node_sort_children(object);
    return s->status;
}

static hblock_status scan_link(const group_walk *walk, hid_t group, const char *name,
                               const H5L_info_t *link)
{
    scan *s = walk->scan;
    node *child;
    TRY(add_child(walk, name, &child));
    const bool is_hard = link->type == H5L_TYPE_HARD;
    s->root->may_differ |= !is_hard && link->type != H5L_TYPE_SOFT;
    SCOPED_ID access = is_hard ? H5I_INVALID_HID : h5_guarded_access(&s->guard);
    SCOPED_ID id = is_hard ? H5Oopen_by_addr(group, link->u.address) : H5Oopen(group, name, access);
    if (id < 0 && !is_hard && s->guard.refusal.status != HBLOCK_OK)
        return mark_unreadable(s, child, s->guard.refusal.message);
    if (id < 0) {
        hblock_error cause;
        s->root->may_differ |= is_hard; /* The cause may pass. */
        h5_explain(&cause, HBLOCK_ERROR_FORMAT,
                   is_hard ? "it cannot be opened" : "the link leads nowhere");
        return mark_unreadable(s, child, cause.message);
    }
    const hblock_status status = scan_object(&(group_walk){s, child, walk->depth + 1}, id);
    if (status != HBLOCK_OK && !s->message_has_path)
        error_prefix(s->error, "%s", child->path);
    s->message_has_path = status != HBLOCK_OK;
    return status;
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    const group_walk *walk = context;
    walk->scan->status = scan_link(walk, group, name, link);
    return walk->scan->status != HBLOCK_OK;
}

hblock_status h5_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                      hblock_error *error)
{
    (void)rule;
    SCOPED_SILENCE;
    *root = tree_create(memory);
    if (!*root)
        return FAIL_MEMORY(error);
    SCOPED_ID group = H5Oopen(((h5_file *)file)->id, "/", H5P_DEFAULT);
    if (group < 0)
        return H5_FAIL(error, "cannot open the root group");
    link_list links = {memory, *root, .own_path = file->path};
    (*root)->data_folders = file->data_folders;
    scan s = {.memory = memory,
              .guard = {file->data_folders, .list = &links},
              .root = *root,
              .has_plain_addresses = h5_has_plain_addresses((h5_file *)file),
              .error = error};
    hblock_status status = scan_object(&(group_walk){&s, *root, 0}, group);
    if (status == HBLOCK_OK)
        status = tie_scales(&s.met, &s.guard, group, memory, error);
    arena_free(&s.met.scratch);
    return status;
}

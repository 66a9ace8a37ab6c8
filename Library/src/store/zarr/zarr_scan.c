/* Walking through a store's groups. An array's folder is never listed. Consolidated metadata is not
 * used, since it may be out of date. */
#include "store/zarr/zarr.h"

#include "store/header_names.h"
#include "store/links.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>

typedef struct {
    const store *file;
    arena *memory;
    link_list links;
    table folders;
    int64_t object_count;
    hblock_error *error;
} walk;

/* The document is NULL if there is no such file. */
static hblock_status read_member(walk *w, const char *folder, const char *name, cJSON **document)
{
    const char *path = arena_format(w->memory, "%s/%s", folder, name);
    if (!path)
        return FAIL_MEMORY(w->error);
    if (*document || !path_exists(path))
        return HBLOCK_OK;
    TRY(require_data_folder(w->file->path, path, w->file->data_folders, w->error));
    return json_read(path, document, w->error);
}

/* As in netCDF, a dimension's scale is the list of its name, or else a bare dimension. */
static bool link_dimensions(walk *w, node *group)
{
    node_sort_children(group);
    const node arrays = *group;
    table bare = {0};
    for (size_t i = 0; i < arrays.children.count; i++) {
        node *dataset = group->children.items[i];
        hblock_attribute *names = (hblock_attribute *)node_attribute(dataset, ZARR_DIMENSIONS);
        if (!names || names->type != HBLOCK_TEXT || (int)names->count != dataset->axis_count ||
            dataset->kind != NODE_DATASET)
            continue;
        const node **scales = ARENA_NEW(w->memory, const node *, MAX_DATASET_AXES);
        for (int d = 0; scales && d < dataset->axis_count; d++) {
            const char *name = ((const char *const *)names->values)[d];
            const node *list = node_child(&arrays, name);
            if (!*name || strchr(name, '/'))
                continue;
            if (list && list->kind == NODE_DATASET && list->axis_count == 1 &&
                list->element.parts == 1) {
                scales[d] = list;
                continue;
            }
            name = list ? arena_format(w->memory, "%s#", name) : name;
            void **known = name ? table_slot(w->memory, &bare, name) : NULL;
            if (!known || !(scales[d] = *known = *known ? *known
                                                        : node_add_dimension(w->memory, group, name,
                                                                             dataset->shape[d])))
                return false;
        }
        if (!scales)
            return false;
        dataset->scales = scales[0] == dataset ? NULL : scales;
        *names = dataset->attributes.items[--dataset->attributes.count];
    }
    node_sort_children(group);
    return true;
}

static hblock_status add_object(walk *w, node *parent, const char *name, const char *folder,
                                int depth);

static hblock_status list_group(walk *w, node *group, const char *folder, int depth)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return FAIL_ERRNO(w->error, folder, "list the folder");
    hblock_status status = HBLOCK_OK;
    for (const struct dirent *entry; status == HBLOCK_OK && (entry = readdir(listing));)
        if (entry->d_name[strspn(entry->d_name, ".")] && entry->d_type != DT_REG)
            status = add_object(w, group, entry->d_name,
                                arena_format(w->memory, "%s/%s", folder, entry->d_name), depth + 1);
    closedir(listing);
    return status == HBLOCK_OK && !link_dimensions(w, group) ? FAIL_MEMORY(w->error) : status;
}

/* Links could otherwise lead round and round. */
static hblock_status require_new_folder(walk *w, const char *folder, int depth)
{
    const char *key = arena_format(w->memory, "%" PRIx64, stamp_of(folder).identity);
    void **met = key ? table_slot(w->memory, &w->folders, key) : NULL;
    if (!met)
        return FAIL_MEMORY(w->error);
    if (*met || depth > MAX_GROUP_DEPTH)
        return FAIL(
            w->error, HBLOCK_ERROR_FORMAT,
            "it links to a group that is listed already, or lies deeper than the limit of %d",
            MAX_GROUP_DEPTH);
    *met = w;
    return HBLOCK_OK;
}

static hblock_status fill_object(walk *w, node *object, const cJSON *document, const char *folder,
                                 int depth)
{
    cJSON *attributes = NULL;
    const hblock_status status =
        json_at(document, "node_type") ? HBLOCK_OK : read_member(w, folder, ".zattrs", &attributes);
    const bool has_memory =
        json_attach(w->memory, object, attributes ? attributes : json_at(document, "attributes"));
    cJSON_Delete(attributes);
    TRY(status);
    if (!has_memory ||
        (json_at(document, "shape") && !texts_add(w->memory, &object->own_files, folder)))
        return FAIL_MEMORY(w->error);
    if (!json_is(json_at(document, "zarr_format"), "2") &&
        !json_is(json_at(document, "zarr_format"), "3"))
        return FAIL(w->error, HBLOCK_ERROR_FORMAT, "its zarr_format is not 2 or 3");
    if (json_at(document, "shape")) {
        TRY(zarr_describe_array(w->memory, document, object, w->error));
        return add_link(&w->links, folder, false, w->error);
    }
    TRY(require_new_folder(w, folder, depth));
    return list_group(w, object, folder, depth);
}

/* What is wrong with one array does not cost the user the others. A root that is an array is named
 * after its folder. */
static hblock_status add_object(walk *w, node *parent, const char *name, const char *folder,
                                int depth)
{
    static const char *const documents[] = {"zarr.json", ".zarray", ".zgroup"};
    if (!folder || !name)
        return FAIL_MEMORY(w->error);
    if (++w->object_count > MAX_OBJECTS)
        return FAIL(w->error, HBLOCK_ERROR_FORMAT,
                    "it has more groups and arrays than the limit of %d", MAX_OBJECTS);
    cJSON *document = NULL;
    hblock_status status = HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < COUNT_OF(documents); i++)
        status = read_member(w, folder, documents[i], &document);
    if (status == HBLOCK_OK && !document)
        return depth ? HBLOCK_OK
                     : FAIL(w->error, HBLOCK_ERROR_FORMAT,
                            "the Zarr store has no .zgroup or .zarray");
    node *object = depth || json_at(document, "shape") ? node_add(w->memory, parent, name) : parent;
    if (status == HBLOCK_OK && object)
        status = fill_object(w, object, document, folder, depth);
    cJSON_Delete(document);
    if (!object || status == HBLOCK_OK || status == HBLOCK_ERROR_MEMORY || !depth ||
        w->object_count > MAX_OBJECTS)
        return object ? status : FAIL_MEMORY(w->error);
    *object = (node){NODE_UNREADABLE, object->name, object->path, .parent = parent,
                     .problem = arena_format(w->memory, "%s", w->error->message)};
    return object->problem ? HBLOCK_OK : FAIL_MEMORY(w->error);
}

hblock_status zarr_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                        hblock_error *error)
{
    (void)rule;
    if (!(*root = tree_create(memory)))
        return FAIL_MEMORY(error);
    (*root)->data_folders = file->data_folders;
    (*root)->may_differ = true;
    walk w = {file, memory, {memory, *root, .own_path = file->path}, .error = error};
    TRY(add_object(&w, *root, name_after_file(memory, file->path), file->path, 0));
    return w.folders.count || link_dimensions(&w, *root) ? HBLOCK_OK : FAIL_MEMORY(error);
}

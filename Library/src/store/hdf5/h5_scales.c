#include "store/hdf5/h5_scan.h"

#include "store/hdf5/h5_links.h"
#include "store/hdf5/h5_type.h"

#include <limits.h>
#include <string.h>

/* A file behind an external link gets a new number each time that it is opened. */
const char *identity_of(object_register *met, hid_t id, unsigned long file_number, haddr_t address)
{
    char file[PATH_MAX];
    if (file_number == met->own_file || H5Fget_name(id, file, sizeof file) < 0)
        return arena_format(&met->scratch, "%llx %lx", (unsigned long long)address, file_number);
    return arena_format(&met->scratch, "%llx:%s", (unsigned long long)address, file);
}

/* A reference is the scale's address. Asking HDF5 for its name would search the whole file. */
hblock_status note_scales(object_register *met, hid_t id, unsigned long file_number, arena *memory,
                          node *dataset, hblock_error *error)
{
    SCOPED_ID attribute = H5Aopen(id, "DIMENSION_LIST", H5P_DEFAULT);
    SCOPED_ID space = H5Aget_space(attribute);
    SCOPED_ID type = H5Tvlen_create(H5T_STD_REF_OBJ);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    hvl_t lists[MAX_DATASET_AXES];
    if (count >= 0 && count != dataset->axis_count)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "DIMENSION_LIST does not have an entry for each axis");
    if (count < 0 || H5Aread(attribute, type, lists) < 0)
        return H5_FAIL(error, "cannot read DIMENSION_LIST");
    bool has_memory = (dataset->scales = ARENA_NEW(memory, const node *, MAX_DATASET_AXES)) != NULL;
    for (int d = 0; d < dataset->axis_count; d++) {
        if (has_memory && lists[d].len > 0) {
            const hobj_ref_t reference = *(hobj_ref_t *)lists[d].p;
            const char *identity = identity_of(met, id, file_number, reference);
            met->links = arena_grow(&met->scratch, met->links, met->link_count, sizeof *met->links);
            has_memory = identity && met->links;
            if (has_memory)
                met->links[met->link_count++] =
                    (scale_link){dataset, d, reference, identity, file_number != met->own_file};
        }
        H5free_memory(lists[d].p);
    }
    return has_memory ? HBLOCK_OK : FAIL_MEMORY(error);
}

/* The scale is shown beside its dataset, under its own name if that is free. */
static hblock_status adopt_scale(const scale_link *link, h5_guard *guard, hid_t file, arena *memory,
                                 node **scale, hblock_error *error)
{
    SCOPED_ID dataset = H5Dopen2(file, link->dataset->path, H5P_DEFAULT);
    SCOPED_ID id = H5Rdereference2(dataset, H5P_DEFAULT, H5R_OBJECT, &link->reference);
    char path[PATH_MAX] = "";
    if (id < 0 || H5Iget_name(id, path, sizeof path) < 0)
        return H5_FAIL(error, "cannot open a dimension scale");
    node *group = (node *)link->dataset->parent;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : "scale";
    while (name && node_child(group, name))
        name = arena_format(memory, "%s_", name);
    if (!name || !(*scale = node_add(memory, group, name)))
        return FAIL_MEMORY(error);
    node_sort_children(group);
    hblock_attribute values = {.name = KEPT_VALUES};
    TRY(h5_survey_sources(guard, id, true, error));
    TRY(h5_measure(id, *scale, error));
    TRY(h5_read_attributes(id, memory, *scale, error));
    TRY(h5_read_values(id, MAX_ATTRIBUTE_VALUES, memory, &values, error));
    return node_attach(memory, *scale, values) ? HBLOCK_OK : FAIL_MEMORY(error);
}

hblock_status tie_scales(object_register *met, h5_guard *guard, hid_t file, arena *memory,
                         hblock_error *error)
{
    for (size_t i = 0; i < met->link_count; i++) {
        const scale_link *link = &met->links[i];
        void **known = table_slot(&met->scratch, &met->visited, link->identity);
        if (!known)
            return FAIL_MEMORY(error);
        node *scale = *known;
        if (!scale && link->is_elsewhere)
            TRY(adopt_scale(link, guard, file, memory, &scale, error));
        link->dataset->scales[link->axis] = *known = scale;
    }
    return HBLOCK_OK;
}

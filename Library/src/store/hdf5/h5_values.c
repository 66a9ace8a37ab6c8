#include "store/hdf5/h5_scan.h"

#include "base/numbers.h"
#include "store/hdf5/h5_type.h"
#include "store/store.h"

#define MAX_TEXT_BYTES (64 * MIB)

typedef struct {
    hid_t id;
    bool is_attribute;
    size_t count;
    arena *memory;
    hblock_error *error;
} small_object;

static hblock_status read_as(const small_object *object, hid_t type, void *into)
{
    const herr_t result = object->is_attribute
                              ? H5Aread(object->id, type, into)
                              : H5Dread(object->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, into);
    return result < 0 ? H5_FAIL(object->error, "cannot read the values") : HBLOCK_OK;
}

static hblock_status read_variable_text(const small_object *object, hid_t type, char **texts)
{
    TRY(read_as(object, type, texts));
    bool copied = true;
    for (size_t i = 0; i < object->count; i++) {
        char *read = texts[i];
        texts[i] = arena_copy(object->memory, read ? read : "", read ? strlen(read) : 0);
        copied = copied && texts[i];
        H5free_memory(read);
    }
    return copied ? HBLOCK_OK : FAIL_MEMORY(object->error);
}

/* A fixed string may fill its space with no NUL, or be padded with blanks, as Fortran's are. */
static hblock_status read_fixed_text(const small_object *object, hid_t type, char **texts)
{
    const size_t size = H5Tget_size(type);
    if (size == 0 || size > (size_t)MAX_TEXT_BYTES / object->count)
        return FAIL(object->error, HBLOCK_ERROR_FORMAT,
                    "the text is longer than the limit, 64 MiB");
    char *stored = arena_alloc(object->memory, object->count, size);
    if (!stored)
        return FAIL_MEMORY(object->error);
    TRY(read_as(object, type, stored));
    for (size_t i = 0; i < object->count; i++, stored += size) {
        size_t length = strnlen(stored, size);
        while (length > 0 && stored[length - 1] == ' ')
            length--;
        texts[i] = arena_copy(object->memory, stored, length);
        if (!texts[i])
            return FAIL_MEMORY(object->error);
    }
    return HBLOCK_OK;
}

static hblock_status read_values(small_object *object, hid_t type, int64_t count,
                                 hblock_attribute *values)
{
    h5_type found;
    if (!h5_classify(type, &found))
        return H5_FAIL(object->error, "cannot tell the type");
    element_kind element = found.element;
    const bool is_text = element.type == HBLOCK_TEXT;
    if (count == 0 || (!is_text && element.parts == 0))
        return HBLOCK_OK;
    object->count = (size_t)count * (size_t)(is_text ? 1 : element.parts);
    void *data = arena_alloc(object->memory, object->count, hblock_type_size(element.type));
    if (!data)
        return FAIL_MEMORY(object->error);
    if (is_text) {
        const htri_t is_variable = H5Tis_variable_str(type);
        if (is_variable < 0)
            return H5_FAIL(object->error, "cannot tell the type");
        TRY(is_variable ? read_variable_text(object, type, data)
                        : read_fixed_text(object, type, data));
    } else {
        element.is_half = false;
        SCOPED_ID native = h5_memory_type(type, element);
        TRY(read_as(object, native, data));
    }
    *values = (hblock_attribute){values->name, element.type, object->count, .values = data};
    return HBLOCK_OK;
}

hblock_status h5_read_values(hid_t object, int64_t most_values, arena *memory,
                             hblock_attribute *values, hblock_error *error)
{
    const bool is_attribute = H5Iget_type(object) == H5I_ATTR;
    SCOPED_ID type = is_attribute ? H5Aget_type(object) : H5Dget_type(object);
    SCOPED_ID space = is_attribute ? H5Aget_space(object) : H5Dget_space(object);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    if (type < 0 || count < 0)
        return H5_FAIL(error, "cannot tell the type or size");
    *values = (hblock_attribute){.name = values->name};
    return read_values(&(small_object){object, is_attribute, 0, memory, error}, type,
                       count > most_values ? 0 : count, values);
}

typedef struct {
    arena *memory;
    node *holder;
    hblock_status status;
    hblock_error *error;
} attribute_walk;

static hblock_status add_attribute(hid_t object, const char *name, const attribute_walk *walk)
{
    hblock_attribute added = {.name = arena_copy(walk->memory, name, strlen(name))};
    if (!added.name)
        return FAIL_MEMORY(walk->error);
    SCOPED_ID attribute = H5Aopen(object, name, H5P_DEFAULT);
    if (attribute < 0)
        return H5_FAIL(walk->error, "cannot open it");
    TRY(h5_read_values(attribute, MAX_WHOLE_VALUES, walk->memory, &added, walk->error));
    return node_attach(walk->memory, walk->holder, added) ? HBLOCK_OK : FAIL_MEMORY(walk->error);
}

static herr_t visit_attribute(hid_t object, const char *name, const H5A_info_t *info, void *context)
{
    (void)info;
    attribute_walk *walk = context;
    walk->status = add_attribute(object, name, walk);
    if (walk->status != HBLOCK_OK)
        error_prefix(walk->error, "attribute %s", name);
    return walk->status != HBLOCK_OK;
}

hblock_status h5_read_attributes(hid_t object, arena *memory, node *holder, hblock_error *error)
{
    attribute_walk walk = {memory, holder, HBLOCK_OK, error};
    if (H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_attribute, &walk) < 0)
        return H5_FAIL(error, "cannot list the attributes");
    return walk.status;
}

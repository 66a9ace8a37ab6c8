#include "store/hdf5/h5_type.h"

#include "base/ascii.h"

#include <string.h>

hid_t h5_native(hblock_type type)
{
    const hid_t natives[] = {H5T_NATIVE_INT8,   H5T_NATIVE_UINT8,  H5T_NATIVE_INT16,
                             H5T_NATIVE_UINT16, H5T_NATIVE_INT32,  H5T_NATIVE_UINT32,
                             H5T_NATIVE_INT64,  H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT,
                             H5T_NATIVE_DOUBLE};
    return natives[type];
}

static H5T_order_t native_order(void)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? H5T_ORDER_LE : H5T_ORDER_BE;
}

static bool classify_number(hid_t type, bool is_float, h5_type *found)
{
    const size_t size = H5Tget_size(type);
    const H5T_order_t order = H5Tget_order(type);
    const H5T_sign_t sign = is_float ? H5T_SGN_2 : H5Tget_sign(type);
    if (size == 0 || order == H5T_ORDER_ERROR || sign == H5T_SGN_ERROR)
        return false;
    element_kind *element = &found->element;
    const int width = (size > 1) + (size > 2) + (size > 4);
    element->type = is_float ? (size > 4 ? HBLOCK_FLOAT64 : HBLOCK_FLOAT32)
                             : (hblock_type)(2 * width + (sign == H5T_SGN_NONE));
    element->parts = 1;
    element->is_narrowed = size > 8;
    found->is_swapped = size > 1 && order != native_order();
    if (is_float && size == 2) {
        element->is_half = found->is_plain = H5Tget_ebias(type) == 15;
        return true;
    }
    if (H5Tequal(type, h5_native(element->type)) > 0) {
        found->is_plain = true;
        return true;
    }
    SCOPED_ID reordered = H5Tcopy(type);
    found->is_plain = order != H5T_ORDER_VAX && H5Tset_order(reordered, native_order()) >= 0 &&
                      H5Tequal(reordered, h5_native(element->type)) > 0;
    return true;
}

/* Members are delivered in their order, but a complex number always with its real part first. */
static unsigned member_at(hid_t type, int count, int place)
{
    char *first = count == 2 ? H5Tget_member_name(type, 0) : NULL;
    const bool is_reversed =
        first && (is_alike(first, "i") || is_alike(first, "im") || starts_alike(first, "imag", 4));
    char *second = is_reversed ? H5Tget_member_name(type, 1) : NULL;
    const bool is_complex = second && (second[0] == 'r' || second[0] == 'R');
    H5free_memory(first);
    H5free_memory(second);
    return (unsigned)(is_complex ? 1 - place : place);
}

static bool classify_compound(hid_t type, h5_type *found)
{
    const int count = H5Tget_nmembers(type);
    h5_type first = {0};
    bool is_packed = true, is_mixed = false;
    for (int i = 0; i < count && count <= MAX_PARTS; i++) {
        const unsigned index = member_at(type, count, i);
        SCOPED_ID member_type = H5Tget_member_type(type, index);
        h5_type member;
        if (!h5_classify(member_type, &member))
            return false;
        first = i == 0 ? member : first;
        if (member.element.parts != 1 || member.element.is_half)
            return true;
        is_mixed |= member.element.type != first.element.type;
        first.element.is_narrowed |= member.element.is_narrowed;
        const size_t size = hblock_type_size(member.element.type);
        is_packed = is_packed && member.is_plain && member.is_swapped == first.is_swapped &&
                    H5Tget_member_offset(type, index) == (size_t)i * size &&
                    H5Tget_size(type) == (size_t)count * size;
    }
    if (first.element.parts) {
        *found = first;
        found->element.parts = count;
        found->element.type = is_mixed ? HBLOCK_FLOAT64 : first.element.type;
        found->is_plain = is_packed && !is_mixed;
    }
    return count >= 0;
}

/* An array type, or HDF5 2's own complex type: several numbers of one base type. */
static bool classify_repeated(hid_t type, h5_type *found)
{
    SCOPED_ID base = H5Tget_super(type);
    h5_type part;
    const size_t size = H5Tget_size(type), part_size = H5Tget_size(base);
    if (size == 0 || part_size == 0 || !h5_classify(base, &part))
        return false;
    const size_t count = size / part_size;
    if (part.element.parts == 1 && !part.element.is_half && count <= MAX_PARTS) {
        *found = part;
        found->element.parts = (int)count;
    }
    return true;
}

static bool is_native_complex(H5T_class_t kind)
{
#if H5_VERS_MAJOR >= 2
    return kind == H5T_COMPLEX;
#else
    (void)kind;
    return false;
#endif
}

bool h5_classify(hid_t type, h5_type *found)
{
    *found = (h5_type){.element.type = HBLOCK_UINT8};
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_INTEGER || kind == H5T_FLOAT)
        return classify_number(type, kind == H5T_FLOAT, found);
    if (kind == H5T_ENUM) {
        SCOPED_ID base = H5Tget_super(type);
        return classify_number(base, false, found);
    }
    if (kind == H5T_COMPOUND)
        return classify_compound(type, found);
    if (kind == H5T_ARRAY || is_native_complex(kind))
        return classify_repeated(type, found);
    if (kind == H5T_BITFIELD && H5Tget_size(type) == 1) /* PyTables stores booleans so. */
        *found = (h5_type){.element = {.type = HBLOCK_UINT8, .parts = 1}, .is_plain = true};
    if (kind == H5T_STRING)
        found->element.type = HBLOCK_TEXT;
    return kind != H5T_NO_CLASS;
}

static hid_t packed_compound(hid_t type, element_kind element)
{
    const size_t size = hblock_type_size(element.type);
    const hid_t packed = H5Tcreate(H5T_COMPOUND, (size_t)element.parts * size);
    bool is_whole = true;
    for (int i = 0; is_whole && i < element.parts; i++) {
        char *name = H5Tget_member_name(type, member_at(type, element.parts, i));
        is_whole = name && H5Tinsert(packed, name, (size_t)i * size, h5_native(element.type)) >= 0;
        H5free_memory(name);
    }
    if (!is_whole)
        h5_release(&packed);
    return is_whole ? packed : H5I_INVALID_HID;
}

hid_t h5_memory_type(hid_t type, element_kind element)
{
    const H5T_class_t kind = H5Tget_class(type);
    hsize_t shape[H5S_MAX_RANK];
    if (kind == H5T_COMPOUND)
        return packed_compound(type, element);
    if (kind == H5T_ARRAY) {
        const int axis_count = H5Tget_array_dims2(type, shape);
        return axis_count < 0
                   ? H5I_INVALID_HID
                   : H5Tarray_create2(h5_native(element.type), (unsigned)axis_count, shape);
    }
    if (kind == H5T_BITFIELD)
        return H5Tcopy(H5T_NATIVE_B8);
#if H5_VERS_MAJOR >= 2
    if (kind == H5T_COMPLEX)
        return H5Tcomplex_create(h5_native(element.type));
#endif
    if (kind == H5T_NO_CLASS)
        return H5I_INVALID_HID;
    if (!element.is_half)
        return H5Tcopy(h5_native(element.type));
    const hid_t half = H5Tcopy(type);
    if (H5Tset_order(half, native_order()) >= 0)
        return half;
    h5_release(&half);
    return H5I_INVALID_HID;
}

hblock_status h5_name_members(hid_t id, arena *memory, node *dataset, hblock_error *error)
{
    const int count = dataset->element.parts;
    SCOPED_ID type = count > 1 && dataset->axis_count > 1 ? H5Dget_type(id) : H5I_INVALID_HID;
    if (type < 0 || H5Tget_class(type) != H5T_COMPOUND)
        return HBLOCK_OK;
    const char **names = ARENA_NEW(memory, const char *, (size_t)count);
    bool has_all = names != NULL;
    for (int i = 0; has_all && i < count; i++) {
        char *name = H5Tget_member_name(type, member_at(type, count, i));
        names[i] = name ? arena_copy(memory, name, strlen(name)) : NULL;
        has_all = names[i] != NULL;
        H5free_memory(name);
    }
    return has_all && node_attach(memory, dataset,
                                  (hblock_attribute){MEMBERS_ATTRIBUTE, HBLOCK_TEXT, (size_t)count,
                                                     .values = names})
               ? HBLOCK_OK
               : FAIL_MEMORY(error);
}

hblock_status h5_measure(hid_t dataset, node *measured, hblock_error *error)
{
    SCOPED_ID space = H5Dget_space(dataset);
    SCOPED_ID type = H5Dget_type(dataset);
    hsize_t shape[H5S_MAX_RANK];
    h5_type found;
    measured->axis_count = H5Sget_simple_extent_dims(space, shape, NULL);
    if (measured->axis_count < 0 || !h5_classify(type, &found))
        return H5_FAIL(error, "cannot tell the type or shape");
    for (int d = 0; d < measured->axis_count && d < MAX_DATASET_AXES; d++)
        measured->shape[d] = shape[d] > INT64_MAX ? INT64_MAX : (int64_t)shape[d];
    measured->kind = NODE_DATASET;
    measured->element = found.element;
    return HBLOCK_OK;
}

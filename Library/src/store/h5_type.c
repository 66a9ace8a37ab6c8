#include "store/h5_type.h"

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
    if (kind == H5T_STRING)
        found->element.type = HBLOCK_TEXT;
    return kind != H5T_NO_CLASS;
}

hid_t h5_memory_type(hid_t type, element_kind element)
{
    if (!element.is_half)
        return H5Tcopy(h5_native(element.type));
    const hid_t half = H5Tcopy(type);
    if (H5Tset_order(half, native_order()) >= 0)
        return half;
    h5_release(&half);
    return H5I_INVALID_HID;
}

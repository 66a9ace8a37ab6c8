#include "write/writer.h"

#include "store/tree.h"

#include <string.h>

static hblock_status check_name(const char *name, hblock_error *error)
{
    if (!name || !*name || strlen(name) > MAX_NAME_BYTES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a name has 1 to %d bytes", MAX_NAME_BYTES);
    return HBLOCK_OK;
}

hblock_status check_variable(const char *name, hblock_type type, hblock_error *error)
{
    TRY(check_name(name, error));
    if (strchr(name, '/') || strcmp(name, ".") == 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "HDF5 would take the name %s for a path", name);
    if ((unsigned)type >= HBLOCK_TEXT)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s must hold numbers", name);
    return HBLOCK_OK;
}

hblock_status check_attributes(hblock_attributes attributes, hblock_error *error)
{
    for (const hblock_attribute *one = attributes.items; attributes.count--; one++) {
        TRY(check_name(one->name, error));
        if ((unsigned)one->type > HBLOCK_TEXT || (one->count && !one->values) ||
            one->count > MAX_ATTRIBUTE_VALUES)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s needs a valid type, and values up to the limit of %d", one->name,
                        MAX_ATTRIBUTE_VALUES);
    }
    return HBLOCK_OK;
}

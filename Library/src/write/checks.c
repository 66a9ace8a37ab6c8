#include "write/writer.h"

#include "base/text.h"
#include "base/types.h"
#include "store/tree.h"

#include <math.h>
#include <string.h>

static hblock_status check_name(const char *name, hblock_error *error)
{
    if (!name || !*name || strlen(name) > MAX_NAME_BYTES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a name has 1 to %d bytes", MAX_NAME_BYTES);
    return HBLOCK_OK;
}

char *flat_name(arena *memory, const char *name)
{
    char *flat = arena_copy(memory, name, strlen(name));
    for (char *slash = flat; slash && (slash = strchr(slash, '/'));)
        *slash = '_';
    return flat;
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

hblock_status check_field(const hblock_field *field, const int64_t size[3], hblock_error *error)
{
    TRY(check_variable(field->name, field->type, error));
    if (field->components < 0 || field->components > MAX_COMPONENTS)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s has %d components; the limit is %d",
                    field->name, field->components, MAX_COMPONENTS);
    const bool has_spacing = field->spacing[0] || field->spacing[1] || field->spacing[2];
    for (int a = 0; a < 3; a++)
        if (!isfinite(field->origin[a]) || !isfinite(field->spacing[a]) ||
            (has_spacing && !field->spacing[a] && !field->coordinates[a] && size[a] > 1))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s has no valid origin and spacing on %c",
                        field->name, axis_letter(a));
    return check_attributes(field->attributes, error);
}

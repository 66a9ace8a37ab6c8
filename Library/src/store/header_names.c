#include "store/header_names.h"

#include "base/ascii.h"
#include "base/numbers.h"

#include <stdio.h>

squeezed_name squeezed(const char *name, size_t length)
{
    squeezed_name made = {""};
    for (size_t i = 0, used = 0; i < length && name[i] && used + 1 < sizeof made.text; i++)
        if (is_letter_or_digit(name[i]))
            made.text[used++] = ascii_lower(name[i]);
    return made;
}

element_kind element_named(const char *name)
{
    static const struct {
        element_kind element;
        const char *names;
    } known[] = {
        {{HBLOCK_INT8, .parts = 1}, " int8 int8t char signedchar "},
        {{HBLOCK_UINT8, .parts = 1}, " uint8 uint8t uchar unsignedchar byte bool "},
        {{HBLOCK_INT16, .parts = 1}, " int16 int16t short shortint signedshort signedshortint "},
        {{HBLOCK_UINT16, .parts = 1}, " uint16 uint16t ushort unsignedshort unsignedshortint "},
        {{HBLOCK_INT32, .parts = 1}, " int32 int32t int integer signedint vtkidtype "},
        {{HBLOCK_UINT32, .parts = 1}, " uint32 uint32t uint unsignedint "},
        {{HBLOCK_INT64, .parts = 1},
         " int64 int64t long longlong longlongint signedlonglong "
         "signedlonglongint vtktypeint64 "},
        {{HBLOCK_UINT64, .parts = 1},
         " uint64 uint64t unsignedlong ulonglong unsignedlonglong "
         "unsignedlonglongint vtktypeuint64 "},
        {{HBLOCK_FLOAT32, 1, .is_half = true}, " float16 "},
        {{HBLOCK_FLOAT32, .parts = 1}, " float32 float real "},
        {{HBLOCK_FLOAT64, .parts = 1}, " float64 double "},
        {{HBLOCK_FLOAT32, .parts = 2}, " complex64 "},
        {{HBLOCK_FLOAT64, .parts = 2}, " complex128 "}};
    char wanted[sizeof(squeezed_name) + 2];
    snprintf(wanted, sizeof wanted, " %s ", squeezed(name, SIZE_MAX).text);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strstr(known[i].names, wanted))
            return known[i].element;
    return (element_kind){0};
}

/* Dates and spans of time count some unit in integers. */
element_kind numpy_element(const char *code, bool *is_swapped)
{
    static const char kinds[] = "bufciMm";
    static const char *const stems[] = {"uint", "uint", "float", "complex", "int", "int", "int"};
    const char order = *code;
    code += order && strchr("<>|=", order);
    const char *kind = *code ? strchr(kinds, *code) : NULL;
    int bytes = 0;
    for (int i = 1; kind && i < 4 && code[i] >= '0' && code[i] <= '9'; i++)
        bytes = 10 * bytes + code[i] - '0';
    char name[24];
    snprintf(name, sizeof name, "%s%d", kind ? stems[kind - kinds] : "", 8 * bytes);
    const element_kind element = element_named(name);
    *is_swapped = (order == '<' || order == '>') && needs_swap(order == '>', element);
    return element;
}

/* A short number with nothing before it, as in u1, is a part of the name. */
const char *name_after_file(arena *memory, const char *path)
{
    const char *name = strrchr(path, '/') + 1, *end = strrchr(name, '.');
    end = end && end > name ? end : name + strlen(name);
    const char *number = end;
    while (number > name && number[-1] >= '0' && number[-1] <= '9')
        number--;
    const char *stem_end = number;
    while (number < end && stem_end > name && strchr("._-", stem_end[-1]))
        stem_end--;
    if (stem_end < number || end - number >= 3 || number == name)
        end = stem_end;
    return end > name ? arena_copy(memory, name, (size_t)(end - name)) : "values";
}

const char *path_in_folder(arena *memory, const char *folder, const char *name)
{
    char *path = *name == '/' ? arena_format(memory, "%s", name)
                              : arena_format(memory, "%s/%s", folder, name);
    for (char *at = path ? path + strlen(path) - strlen(name) : NULL;
         at && (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

#include "store/zarr/json.h"

#include "base/ascii.h"
#include "store/direct/raw.h"
#include "store/direct/text_values.h"
#include "store/text_cursor.h"

#include <stdlib.h>
#include <unistd.h>

#define MAX_JSON_BYTES (64 * MIB)
#define MAX_NESTING 8
#define MAX_ATTRIBUTES 65536
/* cJSON gets each number as a string that begins with this. */
#define NUMBER_MARK '\1'

/* `marked` has room for four times the text. */
static void mark_numbers(const char *text, char *marked)
{
    for (bool is_in_string = false; *text;) {
        const size_t length = is_in_string || !strchr("-0123456789NI", *text)
                                  ? 0
                                  : strspn(text, "+-.0123456789eENaInfity");
        if (length) {
            *marked++ = '"';
            *marked++ = NUMBER_MARK;
            marked = mempcpy(marked, text, length);
            *marked++ = '"';
            text += length;
            continue;
        }
        is_in_string ^= *text == '"';
        if (*text == '\\' && text[1])
            *marked++ = *text++;
        *marked++ = *text++;
    }
    *marked = '\0';
}

static hblock_status parse(plain_file file, cJSON **document, hblock_error *error)
{
    if (file.size > MAX_JSON_BYTES)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "it is larger than the limit of 64 MiB");
    char *text = calloc(5, (size_t)file.size + 1);
    hblock_status status =
        text ? read_exactly(file.descriptor, text, file.size, 0, &(hblock_cost){0}, error)
             : FAIL_MEMORY(error);
    if (status == HBLOCK_OK) {
        mark_numbers(text + strspn(text, BYTE_ORDER_MARK), text + file.size + 1);
        if (!cJSON_IsObject(*document = cJSON_Parse(text + file.size + 1)))
            status = FAIL(error, HBLOCK_ERROR_FORMAT,
                          "the file is damaged or truncated: it is no JSON object in UTF-8");
    }
    free(text);
    return status;
}

hblock_status json_read(const char *path, cJSON **document, hblock_error *error)
{
    plain_file file;
    *document = NULL;
    TRY(plain_file_open(path, &file, error));
    const hblock_status status = parse(file, document, error);
    close(file.descriptor);
    if (status != HBLOCK_OK)
        error_name_file(error, path);
    return status;
}

const char *json_text(const cJSON *item)
{
    const char *text = cJSON_GetStringValue(item);
    return !text ? "" : text + (*text == NUMBER_MARK);
}

bool json_is(const cJSON *item, const char *text)
{
    return strcmp(json_text(item), text) == 0;
}

int json_integers(const cJSON *list, int64_t least, int64_t numbers[], int most)
{
    int count = 0;
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : NULL; item;
         item = item->next, count++)
        if (count == most || !parse_value(json_text(item), HBLOCK_INT64, &numbers[count]) ||
            numbers[count] < least)
            return -1;
    return cJSON_IsArray(list) ? count : -1;
}

static bool is_number(const cJSON *item)
{
    return cJSON_IsString(item) && *item->valuestring == NUMBER_MARK;
}

/* `count` items from `first` on. It gives no values if some are lists or objects. */
static bool take_values(arena *memory, const cJSON *first, size_t count, hblock_attribute *made)
{
    made->type = HBLOCK_INT64;
    const cJSON *item = first;
    for (size_t i = 0; i < count; i++, item = item->next) {
        const char *text = json_text(item);
        if (cJSON_IsArray(item) || cJSON_IsObject(item))
            return true;
        if (!is_number(item))
            made->type = HBLOCK_TEXT;
        else if (made->type == HBLOCK_INT64 && (text[strspn(text, "-0123456789")] ||
                                                !parse_value(text, HBLOCK_INT64, &(int64_t){0})))
            made->type = HBLOCK_FLOAT64;
    }
    char *values = arena_alloc(memory, count, sizeof(int64_t));
    item = first;
    for (size_t i = 0; values && i < count; i++, item = item->next) {
        const char *text = cJSON_IsTrue(item)    ? "true"
                           : cJSON_IsFalse(item) ? "false"
                                                 : json_text(item);
        if (made->type != HBLOCK_TEXT)
            parse_value(text, made->type, values + i * sizeof(int64_t));
        else if (!(((const char **)values)[i] = arena_format(memory, "%s", text)))
            return false;
    }
    made->count = count;
    return (made->values = values);
}

static bool attach_members(arena *memory, node *holder, const cJSON *whole, const char *prefix,
                           int depth)
{
    int number = 0;
    for (const cJSON *item = whole->child; item && holder->attributes.count < MAX_ATTRIBUTES;
         item = item->next) {
        const bool is_list = cJSON_IsArray(item);
        hblock_attribute made = {
            .name = cJSON_IsObject(whole) ? arena_format(memory, "%s%.200s", prefix, item->string)
                                          : arena_format(memory, "%s%d", prefix, number++)};
        const size_t count = is_list ? (size_t)cJSON_GetArraySize(item) : !cJSON_IsNull(item);
        if (!made.name ||
            (count && !take_values(memory, is_list ? item->child : item, count, &made)) ||
            (made.count && !node_attach(memory, holder, made)))
            return false;
        const char *inner =
            made.count || depth == MAX_NESTING ? "" : arena_format(memory, "%s.", made.name);
        if (!inner || (*inner && !attach_members(memory, holder, item, inner, depth + 1)))
            return false;
    }
    return true;
}

bool json_attach(arena *memory, node *holder, const cJSON *object)
{
    return !cJSON_IsObject(object) || attach_members(memory, holder, object, "", 0);
}

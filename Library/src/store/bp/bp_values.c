#include "store/bp/bp_file.h"

#include "base/numbers.h"

#include <sys/mman.h>

/* ADIOS2 copies strings out without telling their length, so each gets room for the longest that
 * the file could hold. Only the pages that it writes to take memory. */
typedef struct {
    char *data;
    size_t width, bytes;
} text_room;

static hblock_status make_room(const bp_file *self, size_t count, text_room *room,
                               hblock_error *error)
{
    room->width = (size_t)bp_metadata_bytes(self->base.path, self->version) + 1;
    room->bytes = room->width * count;
    room->data = mmap(NULL, room->bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room->data == MAP_FAILED ? FAIL_MEMORY(error) : HBLOCK_OK;
}

static hblock_status keep_texts(const text_room *room, bool were_read, arena *memory,
                                hblock_attribute *found, hblock_error *error)
{
    const char **texts = (const char **)found->values;
    bool are_kept = true;
    for (size_t i = 0; were_read && are_kept && i < found->count; i++) {
        const char *text = room->data + i * room->width;
        are_kept = (texts[i] = arena_copy(memory, text, strnlen(text, room->width))) != NULL;
    }
    munmap(room->data, room->bytes);
    return !were_read ? BP_FAIL(error, "read a string") : are_kept ? HBLOCK_OK : FAIL_MEMORY(error);
}

static hblock_status make_values(element_kind element, size_t count, arena *memory,
                                 hblock_attribute *found, hblock_error *error)
{
    const bool is_text = element.type == HBLOCK_TEXT;
    found->type = element.type;
    found->count = count > MAX_WHOLE_VALUES ? 0 : count * (size_t)(is_text ? 1 : element.parts);
    found->values = arena_alloc(memory, found->count, sizeof(long double));
    return found->values ? HBLOCK_OK : FAIL_MEMORY(error);
}

hblock_status bp_attribute(const bp_file *self, const adios2_attribute *attribute, arena *memory,
                           hblock_attribute *found, hblock_error *error)
{
    adios2_type type;
    adios2_bool is_value;
    size_t length, count;
    if (adios2_attribute_name(NULL, &length, attribute) ||
        adios2_attribute_type(&type, attribute) ||
        adios2_attribute_is_value(&is_value, attribute) || adios2_attribute_size(&count, attribute))
        return BP_FAIL(error, "describe an attribute");
    char *name = arena_alloc(memory, length + 1, 1);
    if (!name)
        return FAIL_MEMORY(error);
    if (adios2_attribute_name(name, &length, attribute))
        return BP_FAIL(error, "name an attribute");
    *found = (hblock_attribute){.name = name};
    const element_kind element = bp_element(type);
    TRY(make_values(element, count, memory, found, error));
    void *values = (void *)found->values;
    if (found->count == 0)
        return HBLOCK_OK;
    if (element.type != HBLOCK_TEXT) {
        if (adios2_attribute_data(values, &count, attribute))
            return BP_FAIL(error, "read an attribute");
        bp_narrow(element, values, (int64_t)count);
        return HBLOCK_OK;
    }
    text_room room;
    TRY(make_room(self, count, &room, error));
    for (size_t i = 0; i < count; i++)
        ((char **)values)[i] = room.data + i * room.width;
    const bool were_read = !adios2_attribute_data(is_value ? room.data : values, &count, attribute);
    return keep_texts(&room, were_read, memory, found, error);
}

hblock_status bp_value(const bp_file *self, adios2_variable *variable, element_kind element,
                       size_t writers, arena *memory, hblock_attribute *found, hblock_error *error)
{
    TRY(make_values(element, writers ? writers : 1, memory, found, error));
    if (found->count == 0)
        return HBLOCK_OK;
    if (element.type != HBLOCK_TEXT) {
        if ((writers && adios2_set_selection(variable, 1, &(size_t){0}, &writers)) ||
            adios2_get(self->engine, variable, (void *)found->values, adios2_mode_sync))
            return BP_FAIL(error, "read a value");
        bp_narrow(element, (void *)found->values, (int64_t)found->count);
        return HBLOCK_OK;
    }
    text_room room;
    TRY(make_room(self, found->count, &room, error));
    bool were_read = true;
    for (size_t i = 0; were_read && i < found->count; i++)
        were_read =
            !(writers && adios2_set_selection(variable, 1, &i, &(size_t){1})) &&
            !adios2_get(self->engine, variable, room.data + i * room.width, adios2_mode_sync);
    return keep_texts(&room, were_read, memory, found, error);
}

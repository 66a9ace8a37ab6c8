#include "store/netcdf3/nc3_header.h"

#include <inttypes.h>
#include <string.h>

#include "base/copy.h"
#include "base/error.h"
#include "store/direct/raw.h"

enum { ATTRIBUTE_TAG = 12, CLASSIC_TYPES = 6, MAX_NAME_BYTES = 4096 };

void nc3_fail(nc3_cursor *at, const char *how)
{
    if (at->status == HBLOCK_OK)
        at->status = FAIL(at->error, HBLOCK_ERROR_FORMAT,
                          "the netCDF-3 header is damaged or truncated near byte %" PRId64 ": %s",
                          at->position, how);
}

bool nc3_require(nc3_cursor *at, const void *allocated)
{
    if (!allocated && at->status == HBLOCK_OK)
        at->status = FAIL_MEMORY(at->error);
    return allocated && at->status == HBLOCK_OK;
}

/* So no count in a damaged header can ask for more memory or time than the file's size warrants. */
static bool has_room(nc3_cursor *at, uint64_t count, int64_t item_bytes)
{
    if (count > (uint64_t)(max64(at->file.size - at->position, 0) / item_bytes))
        nc3_fail(at, "it runs past the end of the file");
    else if (at->position + (int64_t)count * item_bytes > NC3_MAX_HEADER_BYTES)
        nc3_fail(at, "it is longer than the limit of 256 MiB");
    return at->status == HBLOCK_OK;
}

/* Everything is padded to four bytes. */
static void take(nc3_cursor *at, void *into, int64_t bytes)
{
    for (int64_t done = 0; done < bytes && has_room(at, (uint64_t)(bytes - done), 1);) {
        if (at->position >= at->buffer_end) {
            at->buffer_start = at->position;
            at->buffer_end = min64(at->position + (int64_t)sizeof at->buffer, at->file.size);
            at->status =
                read_exactly(at->file.descriptor, at->buffer, at->buffer_end - at->position,
                             at->position, &(hblock_cost){0}, at->error);
        }
        const int64_t part = min64(bytes - done, at->buffer_end - at->position);
        memcpy((char *)into + done, at->buffer + (at->position - at->buffer_start), (size_t)part);
        at->position += part;
        done += part;
    }
    at->position += modulo(-bytes, 4);
}

uint64_t nc3_number(nc3_cursor *at, int bytes)
{
    unsigned char digits[8] = {0};
    take(at, digits, bytes);
    uint64_t value = 0;
    for (int i = 0; at->status == HBLOCK_OK && i < bytes; i++)
        value = value << 8 | digits[i];
    return value;
}

int64_t nc3_list(nc3_cursor *at, unsigned tag)
{
    const uint64_t found = nc3_number(at, 4), count = nc3_number(at, at->count_bytes);
    if (found != tag && (found != 0 || count != 0))
        nc3_fail(at, "a list has the wrong tag");
    if (has_room(at, count, 8) && count > MAX_OBJECTS)
        nc3_fail(at, "a list is longer than the limit of 1000000");
    return at->status == HBLOCK_OK ? (int64_t)count : 0;
}

static const char *take_text(nc3_cursor *at, uint64_t length)
{
    char *text = has_room(at, length, 1) ? arena_alloc(at->memory, length + 1, 1) : NULL;
    if (nc3_require(at, text))
        take(at, text, (int64_t)length);
    return nc3_require(at, text) ? text : "";
}

const char *nc3_name(nc3_cursor *at)
{
    const uint64_t length = nc3_number(at, at->count_bytes);
    const char *name = length <= MAX_NAME_BYTES ? take_text(at, length) : "";
    if (!*name)
        nc3_fail(at, "a name is empty or too long");
    return name;
}

element_kind nc3_type(nc3_cursor *at)
{
    static const hblock_type types[] = {HBLOCK_INT8,    HBLOCK_TEXT,    HBLOCK_INT16, HBLOCK_INT32,
                                        HBLOCK_FLOAT32, HBLOCK_FLOAT64, HBLOCK_UINT8, HBLOCK_UINT16,
                                        HBLOCK_UINT32,  HBLOCK_INT64,   HBLOCK_UINT64};
    const uint64_t index = nc3_number(at, 4) - 1;
    if (index < (at->count_bytes == 8 ? COUNT_OF(types) : CLASSIC_TYPES))
        return (element_kind){.type = types[index], .parts = types[index] != HBLOCK_TEXT};
    nc3_fail(at, "a type is unknown");
    return (element_kind){.type = HBLOCK_TEXT};
}

static hblock_attribute take_numbers(nc3_cursor *at, element_kind element, uint64_t count)
{
    const int64_t size = nc3_value_bytes(element);
    if (!has_room(at, count, size) || count == 0)
        return (hblock_attribute){.type = element.type};
    char *stored = arena_alloc(at->memory, count, (size_t)size),
         *values = arena_alloc(at->memory, count, (size_t)size);
    if (!nc3_require(at, stored) || !nc3_require(at, values))
        return (hblock_attribute){0};
    take(at, stored, (int64_t)count * size);
    copy_strided((strided_copy){.axis_count = 1,
                                .axes = {{(int64_t)count, size, size}},
                                .element = (size_t)size,
                                .swap = needs_swap(true, element)},
                 stored, values);
    return (hblock_attribute){.type = element.type, .count = count, .values = values};
}

void nc3_attributes(nc3_cursor *at, node *holder)
{
    for (int64_t left = nc3_list(at, ATTRIBUTE_TAG); left > 0 && at->status == HBLOCK_OK; left--) {
        const char *name = nc3_name(at);
        const element_kind element = nc3_type(at);
        const uint64_t count = nc3_number(at, at->count_bytes);
        hblock_attribute added = element.parts
                                     ? take_numbers(at, element, count)
                                     : (hblock_attribute){.type = HBLOCK_TEXT, .count = 1};
        const char **text = element.parts ? NULL : ARENA_NEW(at->memory, const char *, 1);
        if (!element.parts && nc3_require(at, text)) {
            *text = take_text(at, count);
            added.values = text;
        }
        added.name = name;
        if (at->status == HBLOCK_OK)
            nc3_require(at, node_attach(at->memory, holder, added) ? holder : NULL);
    }
}

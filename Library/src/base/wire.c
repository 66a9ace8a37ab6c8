#include "base/wire.h"

#include <string.h>

void wire_bytes(wire *line, void *data, size_t bytes)
{
    if (bytes == 0 || !data)
        return;
    if (line->failed)
        memset(data, 0, bytes);
    else if (line->direction == WIRE_PACK)
        memcpy(line->data + line->used, data, bytes);
    else if (line->direction == WIRE_UNPACK)
        memcpy(data, line->data + line->used, bytes);
    line->used += bytes;
}

void *wire_room(wire *line, const void *items, size_t count, size_t size)
{
    if (!is_unpacking(line))
        return (void *)items;
    if (count == 0 || line->failed)
        return NULL;
    void *room = arena_alloc(line->memory, count, size);
    line->failed = !room;
    return room;
}

void wire_text(wire *line, const char **text)
{
    size_t bytes = !is_unpacking(line) && *text ? strlen(*text) + 1 : 0;
    WIRE(line, bytes);
    char *letters = wire_room(line, *text, bytes, 1);
    wire_bytes(line, letters, bytes);
    if (is_unpacking(line))
        *text = letters;
}

void wire_texts(wire *line, hblock_texts *texts)
{
    WIRE(line, texts->count);
    const char **items = wire_room(line, texts->items, texts->count, sizeof *items);
    texts->items = items;
    for (size_t i = 0; items && i < texts->count; i++)
        wire_text(line, &items[i]);
}

void wire_attribute(wire *line, hblock_attribute *attribute)
{
    wire_text(line, &attribute->name);
    WIRE(line, attribute->type);
    WIRE(line, attribute->count);
    WIRE(line, attribute->width);
    const size_t size = hblock_type_size(attribute->type);
    void *values = wire_room(line, attribute->values, attribute->count, size);
    attribute->values = values;
    if (attribute->type != HBLOCK_TEXT)
        wire_bytes(line, values, attribute->count * size);
    for (size_t i = 0; values && attribute->type == HBLOCK_TEXT && i < attribute->count; i++)
        wire_text(line, (const char **)values + i);
}

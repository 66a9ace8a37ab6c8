/* Turning linked structures into bytes for another process, and back. One function describes a
 * structure, and the wire's direction decides whether that measures, packs or unpacks it. */
#ifndef HBLOCK_BASE_WIRE_H
#define HBLOCK_BASE_WIRE_H

#include "base/text.h"

/* Links can make a tree far larger in a message than it is in memory. */
#define MAX_WIRE_BYTES ((size_t)1 << 30)

typedef enum { WIRE_MEASURE, WIRE_PACK, WIRE_UNPACK } wire_direction;

typedef struct {
    wire_direction direction;
    char *data;
    size_t used;
    arena *memory; /* For what is unpacked. */
    bool failed;   /* That memory ran out. All that is unpacked from then on is zero. */
} wire;

static inline bool is_unpacking(const wire *line)
{
    return line->direction == WIRE_UNPACK;
}

/* A function for the wire, and what it describes. */
typedef struct {
    void (*describe)(wire *line, void *contents);
    void *contents;
} wire_message;

void wire_bytes(wire *line, void *data, size_t bytes);
#define WIRE(line, value) wire_bytes(line, &(value), sizeof(value))
/* Gives `items`, or new zeroed ones when unpacking. The caller then sends each. NULL after a
 * failure. */
void *wire_room(wire *line, const void *items, size_t count, size_t size);
/* The text may be NULL. */
void wire_text(wire *line, const char **text);
void wire_texts(wire *line, hblock_texts *texts);
void wire_attribute(wire *line, hblock_attribute *attribute);

#endif

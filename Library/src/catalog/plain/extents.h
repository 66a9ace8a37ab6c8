/* Origins, spacings and upper corners, under the many names that files give them. */
#ifndef HBLOCK_CATALOG_PLAIN_EXTENTS_H
#define HBLOCK_CATALOG_PLAIN_EXTENTS_H

#include "catalog/builder.h"

typedef enum { ORIGIN, SPACING, UPPER, QUANTITIES } quantity;

#define ALL_AXES (-1)

typedef struct {
    quantity what;
    int axis;
} meaning;

/* What is known so far about one field. It starts zeroed. */
typedef struct extents {
    double value[QUANTITIES][3];
    bool known[QUANTITIES][3];
    const char *source[QUANTITIES][3]; /* The name of what gave the value, for a note. */
} extents;

bool find_meaning(const char *name, meaning *found);
bool is_geometry_name(const char *name);
/* The first value stays, because the search starts at the field and goes outwards. */
void learn(extents *found, meaning meant, const char *source, double value);
/*
 * Learns from an attribute whose meaning is known. A malformed one is a problem of the field if it
 * `is_its_own`, and otherwise only a note.
 */
void take_numbers(builder *b, stored_field *field, const hblock_attribute *attribute, meaning meant,
                  bool is_its_own, extents *found);
/* The same for a small dataset, which may be NULL. */
hblock_status take_dataset(builder *b, stored_field *field, const node *dataset, meaning meant,
                           extents *found);
/* The same, if the attribute's name says origin, spacing or upper corner. */
void take_attribute(builder *b, stored_field *field, const hblock_attribute *attribute,
                    bool is_its_own, extents *found);

#endif

/* Where plain files keep their geometry: scales, lists of coordinates, and attributes. */
#ifndef HBLOCK_CATALOG_PLAIN_PLAIN_GEOMETRY_H
#define HBLOCK_CATALOG_PLAIN_PLAIN_GEOMETRY_H

#include "catalog/builder.h"
#include "catalog/lists.h"

hblock_status place_plain(builder *b, stored_field *field);

/* Origins, spacings and upper corners, under the many names that files give them. */

typedef enum {
    ORIGIN,
    SPACING,
    UPPER,
    /* Only statements.h knows the rest. */
    LENGTH,
    UPPER_LEFT, /* The outer corner of an image whose rows go down. */
    COUNT,
    INNER_SIZE, /* A count that may be in any order, and so serves only to confirm a halo. */
    HALO_BELOW,
    HALO_ABOVE,
    CELL_MATRIX,
    QUANTITIES
} quantity;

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

/* Finding the datasets around a field that describe it: coordinates, times and other lists. */

typedef struct {
    const node **items;
    size_t count;
} node_list;

/*
 * The datasets that are named like an axis, an origin or a spacing. They lie in the group, or in a
 * subgroup with a name such as "coords".
 */
node_list nearby_in(builder *b, const node *group);
/*
 * The nearest dataset above `object` that lists `length` positions on an axis (x, y, z or t), or
 * NULL. That includes 3D arrays of coordinates.
 */
const node *nearby_list(builder *b, const node *object, char letter, int64_t length);

/* As read_list, for whatever nearby_list gives. */
hblock_status read_nearby_list(builder *b, const node *dataset, number_list *list);

/* Whether it is a group with a name such as "coords" or "grid". */
bool holds_coordinates(const node *group);
/* Whether it is a group that holds no field, and is not one of several, as probe_1 is. */
bool may_describe_siblings(const node *group);

/* Coordinates that are named r, theta and phi. */

/* Places the axes that have such lists, and sets the field's system if the file or the user names
 * one. `sources` gets the names of the lists. */
hblock_status place_polar(builder *b, stored_field *field, const char *sources[3]);

/* Datasets x, y and z that hold the position of every sample. */

/* Gives the unnamed axes of a dataset the letters of the arrays that change along them alone.
 * False, with no change, unless there are such arrays. */
bool take_order_of_positions(builder *b, const node *dataset, char axes[MAX_AXES]);
/* Places the field by them, if there are any. `sources` then gets their names. */
hblock_status place_by_position_arrays(builder *b, stored_field *field, const char *sources[3]);

#endif

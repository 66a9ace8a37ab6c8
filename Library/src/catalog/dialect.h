/*
 * A dialect is the way in which one program, or one standard, lays out its files. Each is one file
 * in dialects/ and one row in dialects/table.c. docs/dialects.md says how to add one.
 */
#ifndef HBLOCK_CATALOG_DIALECT_H
#define HBLOCK_CATALOG_DIALECT_H

#include "catalog/builder.h"

struct extents;

/* Only the first two are needed. */
typedef struct dialect {
    const char *name; /* For people. It is "" if it is all that its containers hold. */
    /* Looks for the format's own mark, cheaply. */
    bool (*recognises)(const node *root);
    /* Turns the builder's file into steps. Without it, the plain rules do. */
    hblock_status (*interpret)(builder *b);

    /* For a container with steps of its own: whether they are only flushes of one tree. */
    steps_are_flushes *has_one_tree;
    /* The name of the value, or of the dataset in the root, that holds the time; or NULL. */
    const char *(*time_name)(const node *root);

    /* The rest are answers that the plain rules ask for before they guess. */

    /* The attribute of the root that gives the mesh's size, or a divisor of it, x first. */
    const char *size_attribute;
    centering_kind (*centering_of)(const node *root, const node *dataset);
    /* How its values are scaled and masked, in place of CF's attributes. */
    packing (*packing_of)(builder *b, const node *dataset);
    /* Adds what `holder`, the field's dataset or a group above it, says of origin and spacing. */
    hblock_status (*learn_extents)(builder *b, stored_field *field, const node *holder,
                                   struct extents *found);
    /* The 1D dataset with the field's positions on an axis, or NULL. */
    const node *(*coordinates_of)(builder *b, const stored_field *field, int axis);
    /* Gives the field its true heights, if the file has them in a form of its own. */
    hblock_status (*place_heights)(builder *b, stored_field *field);
    /* A letter for each of the dataset's axes, or NULL. */
    const char *(*axes_of)(builder *b, const node *dataset);

    /* For a code that writes a file from each of its ranks. The other files of the set differ in
     * the last number of their names. */
    bool (*is_tile)(const node *root);
    /* Sets the `tile` of a field in such a file. */
    hblock_status (*place_tile)(builder *b, stored_field *field);
} dialect;

/* Which dialect a file is in. */

/* A file that no dialect recognises gets one that has only `interpret`. */
const dialect *dialect_of(const node *root);

/* Files whose store has steps of its own, each with its own tree. */

/* Lets `interpret` take each tree as a file. With one tree and no values, that is all it does. */
hblock_status interpret_store_steps(builder *b, hblock_status (*interpret)(builder *b));

#endif

/* What the files that find, join and turn vectors share. */
#ifndef HBLOCK_CATALOG_ASSEMBLY_VECTORS_H
#define HBLOCK_CATALOG_ASSEMBLY_VECTORS_H

#include "base/ascii.h"
#include "catalog/assembly/assemble.h"
#include "catalog/attributes.h"

typedef struct {
    const char *name;
    run_field parts[3];
    int count;
    vector_basis basis;
    bool points_down; /* Its third part does. */
    bool is_users;
} vector_recipe;

/* Pointers to the catalog's fields do not outlast these two. */
void append_field(builder *b, run_field field);
/* False if no step has all the parts. */
bool add_vector(builder *b, const vector_recipe *recipe);

/* Their recipes, by the names of their first parts. */
table find_declared_vectors(builder *b);
bool is_downward(builder *b, const run_field *field);
/* Notes the arrays whose names make them look like a vector, but for those in `declared`. */
void suggest_vectors(builder *b, const table *declared);
/* In Grid, a staggered field's name asks for its stored values, so it should name no other mesh. */
void name_collocated_meshes(builder *b);

static inline bool lie_together(const run_field *a, const run_field *b)
{
    return a->mesh == b->mesh && a->on_cells == b->on_cells;
}

/* Whether the field, which may be NULL, could be in one vector with `first`. */
static inline bool could_join(const run_field *field, const run_field *first)
{
    const stored_field *stored = field ? field->steps.items->stored : NULL;
    return stored && stored->component_count == 1 && !stored->is_auxiliary && !stored->problem &&
           lie_together(field, first);
}

static inline const hblock_attribute *field_attribute(const run_field *field, const char *name)
{
    return node_attribute(&(node){.attributes = field->steps.items->stored->attributes}, name);
}

/* Whether the names differ only in that one has the first of two letters, and the other the second.
 */
static inline bool differ_by(const char *a, const char *b, const char letters[2])
{
    while (*a && *a == *b)
        a++, b++;
    return ascii_lower(*a) == letters[0] && ascii_lower(*b) == letters[1] &&
           strcmp(a + 1, b + 1) == 0;
}

#endif

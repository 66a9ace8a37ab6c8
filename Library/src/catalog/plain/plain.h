/* The rules for files that follow no known convention. Dialects use them for what they leave open.
 */
#ifndef HBLOCK_CATALOG_PLAIN_PLAIN_H
#define HBLOCK_CATALOG_PLAIN_PLAIN_H

#include "catalog/builder.h"

/* Turns the builder's file into steps. It takes any file, netCDF-4 included. */
hblock_status plain_interpret(builder *b);
/* The plain fields at or below an object, for a dialect that has no rule of its own for it. */
hblock_status plain_collect(builder *b, const node *object, const node *step_group,
                            field_list *found);

/* Lets the caller claim objects for itself, which the search then passes over. */
typedef struct {
    bool (*takes)(void *context, const node *object, const char *parent_key);
    void *context;
} member_filter;

/* The two halves of plain_collect, for fields that are placed together. `filter` may be NULL. */
void plain_describe(builder *b, const node *object, const char *key, const member_filter *filter,
                    field_list *found);
hblock_status plain_place(builder *b, field_list fields);

/* Appends the field, or one for each member of its compound. */
void add_members(builder *b, stored_field *field, field_list *found);

/* Which numbered groups and datasets are time steps, and not levels, blocks or species. */

typedef struct {
    double number;
    const char *label; /* What the name says beside that it is a step: "rho" of rho_0010, or "". */
} step_name;

/* Whether the name is a time with its unit, as in "Time: 5 y". */
bool time_in_name(builder *b, const node *object, double *time);
/* The dataset t/20 for the dataset rho/20, or NULL. */
const node *time_of_same_name(const node *object);
/* `families` starts zeroed, and remembers the verdicts for one file. */
bool is_numbered_step(builder *b, table *families, const node *object, step_name *name);

#endif

/* Each dialect turns the builder's file into steps. */
#ifndef HBLOCK_CATALOG_DIALECTS_DIALECTS_H
#define HBLOCK_CATALOG_DIALECTS_DIALECTS_H

#include "catalog/builder.h"

bool h5block_recognises(const node *root);
hblock_status h5block_interpret(builder *b);

bool openpmd_recognises(const node *root);
hblock_status openpmd_interpret(builder *b);

bool vtkhdf_recognises(const node *root);
hblock_status vtkhdf_interpret(builder *b);

/* Takes any file, netCDF-4 included. */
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

#endif

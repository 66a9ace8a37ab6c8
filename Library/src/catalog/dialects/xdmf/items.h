/* XDMF's DataItems: where their values are. */
#ifndef HBLOCK_CATALOG_DIALECTS_XDMF_ITEMS_H
#define HBLOCK_CATALOG_DIALECTS_XDMF_ITEMS_H

#include "catalog/lists.h"

typedef struct {
    stored_dataset from;
    dataset_part part;
    bool is_slab;
    bool
        has_own_shape; /* If not, the dataset was made from the item, and may be given any shape. */
    const char *fault; /* NULL if the values can be read. */
} item_source;

/* `item` may be NULL. */
item_source source_of_item(builder *b, const node *item);
int64_t source_values(const item_source *source);
/* All of an item's values. After a fault, the list is empty. */
hblock_status read_item(builder *b, const node *item, number_list *list, const char **fault);
/* Sizes such as Dimensions="4 5 6". Returns how many there are, or 0 unless all are whole numbers
 * from 1 up. */
int read_sizes_from(const node *element, const char *name, int64_t sizes[], int most);

#endif

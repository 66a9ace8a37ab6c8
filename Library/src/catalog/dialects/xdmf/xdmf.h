/* The parts of the XDMF dialect. */
#ifndef HBLOCK_CATALOG_DIALECTS_XDMF_XDMF_H
#define HBLOCK_CATALOG_DIALECTS_XDMF_XDMF_H

#include "catalog/builder.h"
#include "catalog/lists.h"

/* Numbers that are written in a sidecar. */

/* Takes Fortran's exponents, as in 5.0D-01, and decimal commas. `expected` is how many numbers the
 * sidecar says there are, or 0. The list is empty unless all of the text is numbers. */
number_list xdmf_numbers(builder *b, const char *text, int64_t expected);

/* XDMF's DataItems: where their values are. */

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

/* Whether a DataItem fits the binary file that it names. */

/* `dataset` is what the item declares; its address may be moved past Fortran's mark. Gives NULL, or
 * why its values would be wrong. */
const char *fit_to_raw_file(builder *b, const node *item, const scanned_file *file, node *dataset);

/* Laying the values of DataItems onto a grid's samples. */

typedef struct {
    int64_t points[3];    /* As they are stored. */
    int64_t ghosts[3][2]; /* The layers below and above, which are left out. */
} grid_shape;

/* Both append components to the field. They give NULL, or why the values cannot be read. */
const char *add_item(builder *b, const node *item, const grid_shape *shape, bool on_cells,
                     stored_field *field);
/* It also takes an item that joins others. */
const char *add_items(builder *b, const node *item, const grid_shape *shape, bool on_cells,
                      stored_field *field);

/* The arrays that give the positions of a curved grid. */

/* `element` is the Geometry. Gives NULL, or why they cannot be read. */
const char *take_positions(builder *b, const node *element, const grid_shape *shape,
                           stored_field *terms[3]);

/* The fields of one uniform grid in an XDMF file. */

/* What cannot be read is left out, with a warning. */
hblock_status read_xdmf_grid(builder *b, const node *grid, const node *topology,
                             const node *placement, field_list *found);

#endif

/* Listing an HDF5 file as a tree. */
#ifndef HBLOCK_STORE_HDF5_H5_SCAN_H
#define HBLOCK_STORE_HDF5_H5_SCAN_H

#include "base/table.h"
#include "store/hdf5/h5.h"
#include "store/hdf5/h5_file.h"
#include "store/hdf5/h5_links.h"
#include "store/tree.h"

hblock_status h5_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                      hblock_error *error);

/* Attributes and small datasets, read whole into an arena. */

/* `object` is an attribute or a dataset. What is neither numbers nor text gets a count of 0. */
hblock_status h5_read_values(hid_t object, int64_t most_values, arena *memory,
                             hblock_attribute *values, hblock_error *error);
hblock_status h5_read_attributes(hid_t object, arena *memory, node *holder, hblock_error *error);

/* Small tables of names and values, as FLASH keeps its scalars. */

/* If the dataset is such a table, gives its node an attribute for each row. */
hblock_status h5_read_table(hid_t dataset, arena *memory, node *holder, hblock_error *error);

/* Tying datasets to their dimension scales, as a file is scanned. */

/* A scale that no path in the scanned file leads to has its values in this attribute. */
#define KEPT_VALUES "HaloBlock values"

/* A dimension scale, which may not have been met yet. */
typedef struct {
    node *dataset;
    int axis;
    hobj_ref_t reference;
    const char *identity;
    bool is_elsewhere; /* The dataset lies behind an external link. */
} scale_link;

/* The objects that a scan has met, and the scales that it is still to find among them. */
typedef struct {
    arena scratch;
    unsigned long own_file; /* HDF5's number for the file that was opened. */
    table visited;          /* From an object's identity to its first node. */
    scale_link *links;
    size_t link_count;
} object_register;

/* For an object at `address` in the file that holds `id`. NULL if memory runs out. */
const char *identity_of(object_register *met, hid_t id, unsigned long file_number, haddr_t address);
hblock_status note_scales(object_register *met, hid_t id, unsigned long file_number, arena *memory,
                          node *dataset, hblock_error *error);
/* Call it when the whole file has been scanned. */
hblock_status tie_scales(object_register *met, h5_guard *guard, hid_t file, arena *memory,
                         hblock_error *error);

#endif

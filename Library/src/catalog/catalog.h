#ifndef HBLOCK_CATALOG_CATALOG_H
#define HBLOCK_CATALOG_CATALOG_H

#include "catalog/model.h"

/* The rule to give scan_file. */
steps_are_flushes file_has_one_tree;

/* Whether the file, which has been scanned, says that it is one of a set. */
bool file_is_tile(const scanned_file *file);

/* The scanned files must outlive the catalog. */
hblock_status catalog_create(const scanned_file files[], size_t file_count,
                             const hblock_run_options *options, catalog **made,
                             hblock_error *error);
void catalog_destroy(catalog **doomed);

/* Interprets one file and drops the result, so that the file remembers the values which a catalog
 * will need. It closes `opened`. A failure is left for catalog_create to find. */
void catalog_rehearse(const scanned_file *file, store **opened, const hblock_run_options *options);

/* The same for a file of which only these small datasets will be needed. */
void catalog_remember(const scanned_file *file, store **opened, hblock_texts paths);

#endif

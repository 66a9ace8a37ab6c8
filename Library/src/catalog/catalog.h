#ifndef HBLOCK_CATALOG_CATALOG_H
#define HBLOCK_CATALOG_CATALOG_H

#include "catalog/model.h"

/* The rule to give scan_file. */
steps_are_flushes file_has_one_tree;

/* Whether the file, which has been scanned, says that it is one of a set. */
bool file_is_tile(const scanned_file *file);

/* The scanned files must outlive the catalog. */
hblock_status catalog_create(const scanned_file files[], size_t file_count,
                             const run_settings *settings, catalog **made, hblock_error *error);
void catalog_destroy(catalog **doomed);

/* Scans a file that has only been named. If `reads_ahead`, it also reads the small datasets that a
 * catalog will need, as the helper always does. Only a lack of memory is a failure: any other
 * becomes the file's problem. */
hblock_status catalog_scan(scanned_file *file, trial *trials, bool reads_ahead,
                           hblock_error *error);

#endif

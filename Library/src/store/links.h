/* The files that a file names. Anyone may have written it, so it may not take bytes from just
 * anywhere. */
#ifndef HBLOCK_STORE_LINKS_H
#define HBLOCK_STORE_LINKS_H

#include "base/table.h"
#include "store/tree.h"

#define DATA_FOLDERS_ADVICE "To read it, add its folder to DataFolders"

/* Fails with ARGUMENT unless `path` lies in or below the folder of the file `namer`, or one of the
 * data folders. If `namer` is a folder, it stands for itself. A file that does not exist passes. */
hblock_status require_data_folder(const char *namer, const char *path, hblock_texts data_folders,
                                  hblock_error *error);

/* What one scan has met. */
typedef struct {
    arena *memory;
    node *root;
    const char *own_path;
    table met;
} link_list;

/* Adds a file to the root's `linked`, and perhaps its folder to `linked_folders`. `list` may be
 * NULL. */
hblock_status add_link(link_list *list, const char *path, bool is_hdf5, hblock_error *error);

#endif

/* The files in which a dataset keeps its bytes, if they are not the one that was scanned. There may
 * be millions, so the thread that needs one opens it. */
#ifndef HBLOCK_STORE_DIRECT_OWN_FILE_H
#define HBLOCK_STORE_DIRECT_OWN_FILE_H

#include "store/direct/dataset_map.h"
#include "store/paths.h"

/* The one that a thread has used last. It starts zeroed. */
typedef struct {
    file_name name;
    plain_file plain;
    bool is_open;
    bool is_in_allowed_folder;
} own_file;

/* The name of the file with the chunk that starts at `origin`. */
file_name own_file_name(const node *dataset, const dataset_map *map, const int64_t origin[],
                        int number);
/* `namer` is the scanned file. If one that `may_be_absent` is not there, it stays closed. */
hblock_status own_file_open(own_file *file, const char *path, const char *namer,
                            const node *dataset, bool may_be_absent, hblock_error *error);
void own_file_close(own_file *file);

#endif

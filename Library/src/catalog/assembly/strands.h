/* A strand is the files that follow each other in time, because they hold the same fields in the
 * same place. Files of different strands belong side by side in one step. */
#ifndef HBLOCK_CATALOG_ASSEMBLY_STRANDS_H
#define HBLOCK_CATALOG_ASSEMBLY_STRANDS_H

#include "catalog/assembly/assemble.h"

typedef struct {
    struct {
        step_list **items; /* In the order of the files. */
        size_t count;
    } files;
    bool is_tile;
} strand;

typedef struct {
    strand **items;
    size_t count;
} strand_list;

/* Unless `by_place`, only the fields' names count. */
strand_list find_strands(builder *b, file_list files, bool by_place);

#endif

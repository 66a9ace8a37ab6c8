#ifndef HBLOCK_CATALOG_DIALECTS_WRF_H
#define HBLOCK_CATALOG_DIALECTS_WRF_H

#include "catalog/builder.h"

/* In mass points, from 0. */
typedef struct {
    int64_t first[2], count[2], whole[2];
} wrf_patch;

/* False unless the file holds a part of its domain. */
bool wrf_read_patch(const node *root, wrf_patch *own);
/* The plain rules, and then each step's date and place. */
hblock_status wrf_interpret(builder *b);

#endif

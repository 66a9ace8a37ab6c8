/* Builds a tree from names with slashes, for a format that has no groups. */
#ifndef HBLOCK_STORE_BP_FLAT_NAMES_H
#define HBLOCK_STORE_BP_FLAT_NAMES_H

#include "base/error.h"
#include "base/table.h"
#include "store/tree.h"

typedef struct {
    arena *memory;
    node *root;
    int64_t objects; /* In this tree and the earlier ones. */
    arena scratch;   /* Holds the table. */
    table by_path;
} flat_tree;

hblock_status flat_begin(flat_tree *tree, hblock_error *error);
/* Adds a dataset, or gives NULL if the path is taken. A name goes before those that extend it. */
hblock_status flat_add(flat_tree *tree, const char *name, node **added, hblock_error *error);
/* The attribute's name is a path, which this shortens. Datasets are added first. */
hblock_status flat_attach(flat_tree *tree, hblock_attribute attribute, hblock_error *error);
/* Call it after a failure too. */
void flat_finish(flat_tree *tree);

#endif

/* What a file holds, in memory: groups, datasets and attributes, whatever the format. */
#ifndef HBLOCK_STORE_TREE_H
#define HBLOCK_STORE_TREE_H

#include "base/copy.h"
#include "base/text.h"

#define MAX_DATASET_AXES (MAX_AXES - 1)
#define MAX_PARTS 16
#define MAX_GROUP_DEPTH 64
#define MAX_OBJECTS 1000000
#define MAX_ATTRIBUTE_VALUES (1 << 20)
/* netCDF-4 puts this in the NAME of a dimension that has no variable. */
#define BARE_DIMENSION_MARK "but not a netCDF variable"
/* The scan lists the names of a compound's members in this. */
#define MEMBERS_ATTRIBUTE "_HaloBlockMembers"

typedef struct {
    hblock_type type;
    int parts;    /* More than 1 for a compound or array of numbers; 0 if it is no number at all. */
    bool is_half; /* float16, which a store hands over as its 16 bits. */
    bool is_narrowed; /* Stored with more precision than `type` has. */
} element_kind;

typedef enum { NODE_GROUP, NODE_DATASET, NODE_UNREADABLE } node_kind;

/* What a store with steps of its own knows about a dataset. */
typedef struct {
    int64_t step;     /* A later step's tree may show a list that only the first step has. */
    const char *name; /* As it is stored. The value has the name to show. */
    bool is_value, is_local_array;
    bool is_reversed; /* Its writer listed the axes fastest first. */
    bool has_gaps;
    hblock_attribute written; /* If it has gaps: the start and the count of each block, as int64. */
    const bool *is_compressed; /* Any of the file's arrays, to judge by its size. */
    hblock_attribute value;    /* A global one, or a local one by writer. */
} stepped;

/* Where a dataset's values lie, if they lie in the file as they would in memory. */
typedef struct {
    bool is_known, is_swapped;
    int64_t address;
    int64_t record_bytes; /* If not 0, the distance between the entries of the first axis. */
} raw_place;

typedef struct node node;
struct node {
    node_kind kind;
    const char *name, *path; /* Valid text, once the scan has ended. */
    const char *stored_path; /* NULL, unless the file spells the path with other bytes. */
    const node *parent;
    const char *problem; /* Why it is unreadable. */
    hblock_attributes attributes;
    struct {
        node **items; /* In the order of strcmp, once the tree is finished. */
        size_t count;
    } children;

    int axis_count; /* May exceed MAX_DATASET_AXES; `shape` then holds the first axes. */
    int64_t shape[MAX_DATASET_AXES];
    element_kind element;
    const node **scales; /* NULL, or each axis's first dimension scale or NULL. */
    const stepped *stepped;
    raw_place raw;
    const struct dataset_map *map; /* NULL, or its chunks, if a header says all about them. */
    hblock_texts
        own_files; /* If there are any, its bytes lie in these, and not in the scanned file. */
    bool has_gaps; /* It holds integers, of which some were never written. */
    const node *original; /* If set, this only shows that dataset's values in another shape. */
    int64_t first_value;  /* How many of the original's values come before these. */

    node *next_step;            /* Of a root: the next step's. */
    bool may_grow;              /* Of the first root: the writer has not ended. */
    bool may_differ;            /* Of the first root: it shows other files, or an open failed. */
    hblock_texts linked;        /* Of the first root: the real paths of those files. */
    const char *linked_folders; /* Of the first root: those of HDF5 files elsewhere, or NULL. */
    hblock_texts data_folders;  /* Of a root: where else raw bytes may come from. */
};

static inline size_t element_bytes(element_kind element)
{
    return element.is_half ? 2 : hblock_type_size(element.type);
}

static inline bool needs_swap(bool is_big_endian, element_kind element)
{
    return element_bytes(element) > 1 && is_big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

/* Both return NULL if memory runs out. */
node *tree_create(arena *memory);
node *node_add(arena *memory, node *parent, const char *name);
bool node_add_unreadable(arena *memory, node *parent, const char *name, const char *problem);
/* The node's attributes must have been added only so. */
bool node_attach(arena *memory, node *holder, hblock_attribute attribute);
/* These copy the values, but not the name. */
bool node_attach_numbers(arena *memory, node *holder, const char *name, const double values[],
                         size_t count);
bool node_attach_text(arena *memory, node *holder, const char *name, const char *text);
/* Adds a dimension that has a length but no values. NULL if memory runs out. */
node *node_add_dimension(arena *memory, node *group, const char *name, int64_t length);
void node_sort_children(node *group);

/* These return false if memory runs out. A name that needs no change is kept, and one that would
 * then be the same as another of its list gets an underscore. */
bool make_tree_valid(arena *memory, node *top);
bool make_names_valid(arena *memory, size_t count, const char **name_at(void *list, size_t index),
                      void *list);
bool make_texts_valid(arena *memory, const hblock_attribute *values);

/* What a driver opens it by. */
static inline const char *path_in_file(const node *object)
{
    return object->stored_path ? object->stored_path : object->path;
}

/* All accept a NULL node and then find nothing. */
const node *node_child(const node *group, const char *name);
/* The path may have bytes that the names show as \xNN. */
const node *node_find(const node *start, const char *path);
/* An exact match wins over one in another letter case. */
const node *node_child_any_case(const node *group, const char *name);
const hblock_attribute *node_attribute(const node *object, const char *name);

int64_t node_values(const node *dataset);

#endif

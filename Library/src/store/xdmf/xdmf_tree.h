/* An XDMF file as a tree. Each element is a group, whose attributes are the element's own and those
 * below. Includes, references and entities have been replaced by what they stand for. */
#ifndef HBLOCK_STORE_XDMF_XDMF_TREE_H
#define HBLOCK_STORE_XDMF_XDMF_TREE_H

#include "store/tree.h"

#define XDMF_ELEMENT "#element"
#define XDMF_TEXT "#text"
/* Of a DataItem whose values are in another file: that file's absolute path, as bytes with a zero
 * at their end, since it need not be valid text; and for HDF5 the dataset. */
#define XDMF_FILE "#file"
#define XDMF_DATASET "#dataset"
/* The numbers of XDMF 3's "|start:stride:count:shape" after the dataset. */
#define XDMF_PART "#part"
/* In their place: why that file may not be read. */
#define XDMF_REFUSAL "#refusal"
/* Of a binary file's root, as int64: its size, and the bytes in its first record if it seems to be
 * one of Fortran's, with the size of each mark. */
#define BINARY_LAYOUT "#layout"
typedef struct {
    int64_t size, record_bytes, mark_bytes;
} binary_layout;
/* Of a dataset that a dialect makes for values that are written in the XML. */
#define XDMF_VALUES "#values"

/* An attribute's text, or "". The element may be NULL. */
const char *xdmf_text(const node *element, const char *name);
/* The attribute that has that name or the shorter "Type", or else `absent`. */
const char *xdmf_type(const node *element, const char *name, const char *absent);
bool xdmf_is(const node *element, const char *kind);
/* The child of that kind with that number among its kind, or NULL. */
const node *xdmf_child(const node *element, const char *kind, size_t number);
bool xdmf_is_structured(const char *topology_type);

typedef struct {
    const char *path;
    const char *dataset; /* NULL for a binary file. */
    bool is_list;        /* It holds positions or times. */
} heavy_reference;

bool xdmf_refers_to_file(const node *element, heavy_reference *reference);

#endif

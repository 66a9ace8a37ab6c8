/* From XDMF's XML to a tree. */
#ifndef HBLOCK_STORE_XDMF_XDMF_SCAN_H
#define HBLOCK_STORE_XDMF_XDMF_SCAN_H

#include "base/table.h"
#include "haloblock.h"
#include "store/store.h"

#include <libxml/tree.h>

hblock_status xdmf_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                        hblock_error *error);

/* The XML documents of one sidecar. libxml2 is given only descriptors, so it opens nothing itself.
 */

#define XDMF_MAX_BYTES (256 * MIB)

/* It starts zeroed. */
typedef struct {
    arena memory;
    table by_path, selections;
    struct {
        xmlDoc **items;
        size_t count;
    } documents;
    int64_t bytes;
} xdmf_documents;

/* Each file is parsed once. The document's `_private` is its path. The message names the file. */
hblock_status xdmf_load(xdmf_documents *all, const char *path, xmlDoc **document,
                        hblock_error *error);

/* The path of a file that the document names. NULL if memory runs out. */
const char *xdmf_resolve(arena *memory, const xmlDoc *document, const char *name, size_t length);
void xdmf_documents_free(xdmf_documents *all);

/* The XPaths in a sidecar's references and includes. */

typedef struct {
    xmlNode **items;
    size_t count;
} xdmf_elements;

/* The elements that an XPath selects. A bad one selects none. */
hblock_status xdmf_select(xdmf_documents *all, xmlDoc *document, const char *xpath,
                          xdmf_elements *found, hblock_error *error);

#endif

/* The XML documents of one sidecar. libxml2 is given only descriptors, so it opens nothing itself.
 */
#ifndef HBLOCK_STORE_XDMF_XDMF_DOCUMENTS_H
#define HBLOCK_STORE_XDMF_XDMF_DOCUMENTS_H

#include <libxml/tree.h>

#include "base/table.h"
#include "haloblock.h"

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

#endif

/* The XPaths in a sidecar's references and includes. */
#ifndef HBLOCK_STORE_XDMF_XDMF_PATHS_H
#define HBLOCK_STORE_XDMF_XDMF_PATHS_H

#include "store/xdmf/xdmf_documents.h"

typedef struct {
    xmlNode **items;
    size_t count;
} xdmf_elements;

/* The elements that an XPath selects. A bad one selects none. */
hblock_status xdmf_select(xdmf_documents *all, xmlDoc *document, const char *xpath,
                          xdmf_elements *found, hblock_error *error);

#endif

/* Turning the XML of a sidecar into the tree that xdmf_tree.h describes. */
#ifndef HBLOCK_STORE_XDMF_XDMF_SCAN_H
#define HBLOCK_STORE_XDMF_XDMF_SCAN_H

#include "store/store.h"

hblock_status xdmf_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                        hblock_error *error);

#endif

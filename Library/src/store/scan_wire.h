/* Sending the results of a scan to another rank. */
#ifndef HBLOCK_STORE_SCAN_WIRE_H
#define HBLOCK_STORE_SCAN_WIRE_H

#include "base/wire.h"
#include "store/scanned_file.h"

/* To unpack, the file must be newly created, and the wire must use the memory of its results. */
void wire_scan(wire *line, scanned_file *file);

#endif

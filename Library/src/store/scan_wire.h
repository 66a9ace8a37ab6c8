/* Sending the results of a scan to another rank, and to and from the helper. */
#ifndef HBLOCK_STORE_SCAN_WIRE_H
#define HBLOCK_STORE_SCAN_WIRE_H

#include "base/wire.h"
#include "store/scanned_file.h"

/* To unpack, the file must be newly created, and the wire must use the memory of its results. */
void wire_scan(wire *line, scanned_file *file);

/* What the helper is asked. */
typedef struct {
    const char *path;
    int driver; /* Its number. */
    file_role role;
    int64_t patience;
    const run_settings *settings; /* NULL if no catalog will be made. */
    hblock_texts lists;
} scan_question;

wire_message scan_question_message(scan_question *asked);
/* As wire_scan. */
wire_message scan_answer_message(scanned_file *file);

#endif

/* The header of a netCDF-3 file. */
#ifndef HBLOCK_STORE_NETCDF3_NC3_HEADER_H
#define HBLOCK_STORE_NETCDF3_NC3_HEADER_H

#include "store/paths.h"
#include "store/tree.h"

hblock_status nc3_read_header(plain_file file, arena *memory, node **root, hblock_error *error);

/* Reading the numbers, names and attributes in a netCDF-3 header, one after the other. */

#define NC3_MAX_HEADER_BYTES (256 * MIB)

/* After the first failure, which stays in `status`, all calls give zeros or empty texts. */
typedef struct {
    plain_file file;
    arena *memory;
    hblock_status status;
    hblock_error *error;
    int count_bytes; /* Of a count, a length or a dimension's number. */
    int64_t position, buffer_start, buffer_end;
    unsigned char buffer[16384];
} nc3_cursor;

/* Notes that the header is damaged, and how. */
void nc3_fail(nc3_cursor *at, const char *how);
/* Notes that memory has run out if `allocated` is NULL. Returns whether all is well. */
bool nc3_require(nc3_cursor *at, const void *allocated);

uint64_t nc3_number(nc3_cursor *at, int bytes);
/* The number of items in a list with that tag. */
int64_t nc3_list(nc3_cursor *at, unsigned tag);
const char *nc3_name(nc3_cursor *at);
/* Text has no parts. */
element_kind nc3_type(nc3_cursor *at);
void nc3_attributes(nc3_cursor *at, node *holder);

static inline int64_t nc3_value_bytes(element_kind element)
{
    return element.parts ? (int64_t)element_bytes(element) : 1;
}

#endif

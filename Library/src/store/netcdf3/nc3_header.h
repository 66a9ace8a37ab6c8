/* The header of a netCDF-3 file, as the tree that the same file would have in netCDF-4. */
#ifndef HBLOCK_STORE_NETCDF3_NC3_HEADER_H
#define HBLOCK_STORE_NETCDF3_NC3_HEADER_H

#include "store/plain_file.h"
#include "store/tree.h"

hblock_status nc3_read_header(plain_file file, arena *memory, node **root, hblock_error *error);

#endif

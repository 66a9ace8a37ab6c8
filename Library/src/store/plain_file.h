/* A file that is read by address, without its format's library. */
#ifndef HBLOCK_STORE_PLAIN_FILE_H
#define HBLOCK_STORE_PLAIN_FILE_H

#include "haloblock.h"

typedef struct {
    int descriptor;
    int64_t size;
} plain_file;

/* The message names the file. After a failure the descriptor is -1. */
hblock_status plain_file_open(const char *path, plain_file *file, hblock_error *error);

#endif

/*
 * A reply is a list of records, which connection.py turns into dictionaries. A record is the line
 * "KEY FORM TYPE BYTES" and then that many bytes. Each text ends with a zero byte.
 */
#ifndef HBLOCK_TESTING_REPLY_H
#define HBLOCK_TESTING_REPLY_H

#include "haloblock.h"

#include <stdio.h>

void put_values(FILE *reply, const char *key, hblock_type type, size_t count, const void *values);
void put_integer(FILE *reply, const char *key, int64_t value);
void put_real(FILE *reply, const char *key, double value);
void put_text(FILE *reply, const char *key, const char *value);

/* The records between these two become one more item in the list `key`. */
void begin_item(FILE *reply, const char *key);
void end_item(FILE *reply);

#endif

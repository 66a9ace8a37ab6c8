/* Choosing a file's driver, and opening the file with it. */
#ifndef HBLOCK_STORE_DRIVERS_H
#define HBLOCK_STORE_DRIVERS_H

#include "store/store.h"

/* For files of bare values, which only a sidecar can describe. */
extern const store_driver binary_driver;

/* The name under which to open what the user named. NULL if memory runs out. */
const char *store_name(arena *memory, const char *path);
/* The message names the file. */
hblock_status find_driver(const char *path, const store_driver **driver, hblock_error *error);
/* `path` must outlive the store. The message names the file. */
hblock_status store_open(const store_driver *driver, const char *path, int threads, store **file,
                         hblock_error *error);
void store_close(store **file);
/* For a file that exists: 0 until it has a step, and different once there is more to read. */
uint64_t store_growth(const char *path);

/* For messages between ranks. The number of no driver is -1. */
int driver_number(const store_driver *driver);
const store_driver *numbered_driver(int number);

#endif

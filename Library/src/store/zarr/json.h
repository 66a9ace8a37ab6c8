/* JSON as Python writes it, with NaN, and with integers that a double would round. */
#ifndef HBLOCK_STORE_ZARR_JSON_H
#define HBLOCK_STORE_ZARR_JSON_H

#include "base/error.h"
#include "store/tree.h"

#include <cjson/cJSON.h>

/* The caller deletes the document. A message names the file. */
hblock_status json_read(const char *path, cJSON **document, hblock_error *error);

/* All of these accept NULL. */

static inline const cJSON *json_at(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* A string, or a number as it is written; else "". */
const char *json_text(const cJSON *item);
bool json_is(const cJSON *item, const char *text);
/* How many numbers the list has, or -1 unless they are at most `most` whole ones from `least` up.
 */
int json_integers(const cJSON *list, int64_t least, int64_t numbers[], int most);
/* Makes each member an attribute. Those of inner objects get names such as "axes.0.name". False if
 * memory runs out. */
bool json_attach(arena *memory, node *holder, const cJSON *object);

#endif

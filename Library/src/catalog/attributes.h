/* Attributes as numbers or text, however the writer typed them. NULL is an absent attribute. */
#ifndef HBLOCK_CATALOG_ATTRIBUTES_H
#define HBLOCK_CATALOG_ATTRIBUTES_H

#include "base/arena.h"
#include "store/tree.h"

/* `names` ends with NULL. */
const hblock_attribute *first_attribute(const node *object, const char *const names[]);
/* How many numbers it holds, or 0 if that is more than `most`. Text such as "1, 2" counts. */
int attribute_numbers(const hblock_attribute *attribute, double numbers[], int most);
double attribute_number_or(const node *object, const char *name, double absent);
/* Whether it holds exactly `count` whole numbers, at most 4, from 0 to 2^40. */
bool attribute_indices(const hblock_attribute *attribute, int64_t indices[], int count);
/* Its first string, or NULL. */
const char *attribute_text(const hblock_attribute *attribute);
/* False unless there is one finite time. */
bool time_attribute(const node *object, double *time);

bool is_time_name(const char *name);
/* All of its strings, or none. */
hblock_texts attribute_texts(const hblock_attribute *attribute);

/* Whether netCDF, HDF5 or a driver has added the attribute for its own use. */
bool is_bookkeeping(const hblock_attribute *attribute);

#endif

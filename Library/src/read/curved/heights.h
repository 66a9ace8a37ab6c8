/* The formulas by which models give the height of a point. */
#ifndef HBLOCK_READ_CURVED_HEIGHTS_H
#define HBLOCK_READ_CURVED_HEIGHTS_H

#include "catalog/model.h"

/* `terms` has a value for each, which is 0 for those that the curve lacks. */
double height_of(const curve *bent, const double terms[TERM_COUNT]);

#endif

/* What the reading code asks of a profile. */
#ifndef HBLOCK_STATS_PROFILE_H
#define HBLOCK_STATS_PROFILE_H

#include "haloblock.h"

bool profile_takes(const hblock_profile *profile, const int64_t size[3], int components);

/* Adds values of any type: a pair or, if `other` is NULL, all components of `from`. */
void profile_add_typed(hblock_profile *profile, hblock_component from,
                       const hblock_component *other, hblock_box box, hblock_box owned,
                       const uint8_t skip[]);

#endif

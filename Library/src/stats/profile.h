/* What the reading code asks of a profile. */
#ifndef HBLOCK_STATS_PROFILE_H
#define HBLOCK_STATS_PROFILE_H

#include "haloblock.h"

bool profile_takes(const hblock_profile *profile, const int64_t size[3], hblock_type type,
                   int components);

#endif

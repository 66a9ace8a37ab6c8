/* Whether the blocks that writers stored leave a wanted sample out. */
#ifndef HBLOCK_STORE_BP_COVERAGE_H
#define HBLOCK_STORE_BP_COVERAGE_H

#include "base/error.h"
#include "store/hyperslab.h"

/* `parts` lie within what is wanted, are not empty, and may overlap. The error names a sample. */
hblock_status require_coverage(const hyperslab_read *wanted, int axis_count,
                               const hyperslab parts[], size_t count, hblock_error *error);

#endif

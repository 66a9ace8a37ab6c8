#include "jobs/extract/extract.h"
hblock_status contour_read(const extract_source *s, const contour_request *r, brick_ranges *k,
                           extract *h, hblock_error *error)
{
    (void)s, (void)r, (void)h, (void)k;
    return FAIL_MEMORY(error);
}

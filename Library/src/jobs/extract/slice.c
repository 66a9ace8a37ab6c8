#include "jobs/extract/extract.h"
hblock_status slice_shape(const selected_mesh *s, const slice_request *r, hblock_output_block *h,
                          hblock_error *error)
{
    (void)s, (void)r, (void)h;
    return FAIL_MEMORY(error);
}
hblock_status projection_shape(const selected_mesh *s, const projection_request *r,
                               hblock_output_block *h, hblock_error *error)
{
    (void)s, (void)r, (void)h;
    return FAIL_MEMORY(error);
}
hblock_status slice_read(const extract_source *s, const slice_request *r, extract *h,
                         hblock_error *error)
{
    (void)s, (void)r, (void)h;
    return FAIL_MEMORY(error);
}
hblock_status projection_read(const extract_source *s, const projection_request *r, extract *h,
                              hblock_error *error)
{
    (void)s, (void)r, (void)h;
    return FAIL_MEMORY(error);
}

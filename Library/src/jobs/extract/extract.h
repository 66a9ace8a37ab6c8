/* Slices, projections and contours that are made while a field is read. */
#ifndef HBLOCK_JOBS_EXTRACT_EXTRACT_H
#define HBLOCK_JOBS_EXTRACT_EXTRACT_H

#include "front/haloblock_front.h"
#include "read/reading.h"

typedef struct {
    sampled_field sampled;
    bool on_cells;
} source_field;

/* Fields of one mesh at one step, within the Region, with no stride. */
typedef struct {
    reading *shared;
    const selected_mesh *selected; /* Its `whole` is not NULL. */
    const source_field *fields;    /* At least one. */
    size_t field_count;
} extract_source;

/* It starts zeroed. The caller releases its buffers and its memory, even after a failure. */
typedef struct {
    arena memory;
    /* An image or a rectilinear grid, whose coordinates are buffers. Or a surface, which is of the
     * unstructured kind, and whose `points` counts its points and then its triangles. */
    hblock_output_block shape;
    /* The caller has made one for each field, with its name, components and role. The rest is the
     * job's. A surface with normals adds one for them, named Normals, for which there is room. */
    hblock_output_array *arrays;
    float *points;    /* A buffer with x, y and z of each of a surface's points. */
    int32_t *corners; /* A buffer with three points for each triangle. */
    hblock_texts notes, warnings;
} extract;

/* ---- Images. Every rank has the whole of one afterwards, or at least rank 0 has. ------------- */

typedef struct {
    double origin[3], normal[3];
    int resolution; /* The most samples along a side. 0 is the mesh's own, up to 2048. */
} slice_request;

enum { PROJECT_INTEGRAL, PROJECT_MEAN, PROJECT_MIN, PROJECT_MAX };

typedef struct {
    int axis, method;
} projection_request;

/* These two give the shape without its coordinates. They read nothing and do not communicate. They
 * refuse what cannot be done, and name the stock filter that can. */
hblock_status slice_shape(const selected_mesh *selected, const slice_request *request,
                          hblock_output_block *shape, hblock_error *error);
hblock_status projection_shape(const selected_mesh *selected, const projection_request *request,
                               hblock_output_block *shape, hblock_error *error);
/* These two are collective. */
hblock_status slice_read(const extract_source *from, const slice_request *request, extract *made,
                         hblock_error *error);
hblock_status projection_read(const extract_source *from, const projection_request *request,
                              extract *made, hblock_error *error);

/* ---- Contours of the first field, which is a scalar. Each rank gets a part. ------------------ */

typedef struct {
    const double *values;
    size_t count;
    bool has_normals;
} contour_request;

/* What a contour keeps for the next: the ranges of its field's bricks. It starts zeroed. */
typedef struct {
    uint64_t subject;
    double range[2]; /* Of all finite values, if `subject` is not 0. */
    void *items;     /* From malloc. */
} brick_ranges;

/* Collective. */
hblock_status contour_read(const extract_source *from, const contour_request *request,
                           brick_ranges *kept, extract *made, hblock_error *error);

#endif

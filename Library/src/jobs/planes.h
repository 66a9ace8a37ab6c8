/* The one table of plane statistics. A run or VTK's blocks feed it. The manual has its columns. */
#ifndef HBLOCK_JOBS_PLANES_H
#define HBLOCK_JOBS_PLANES_H

#include "base/comm.h"
#include "base/text.h"

typedef struct {
    const char *name;
    bool on_cells;
    bool is_listed; /* It gets columns of its own. Otherwise it serves only for covariances. */
    int components;
} plane_array;

/* One array, or a component of each of two. */
typedef struct {
    const plane_array *arrays[2];
    int components[2];
} plane_subject;

typedef struct plane_source {
    int64_t size[2][3]; /* In points and in cells. */
    const double *positions[3];
    int64_t period[3]; /* The cells along each axis that wraps. */
    bool weighs_sphere;
    const double *latitudes; /* Of the points on y, if it does and this rank has samples. */
    double steps;            /* How many are pooled. */
    plane_array *arrays;
    size_t array_count;
    /* Collective. Adds this rank's samples, as far as they lie in `counted`. */
    hblock_status (*feed)(const struct plane_source *source, const plane_subject *subject,
                          hblock_box counted, hblock_profile *profile, hblock_error *error);
} plane_source;

/* Collective. A source with no samples gives no columns. */
hblock_status tabulate_planes(const hblock_comm *comm, const hblock_table_request *request,
                              const plane_source *source, hblock_table **made, hblock_error *error);

#endif

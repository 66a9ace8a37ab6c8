/* The XDMF that describes a written file to programs that do not know its layout. */
#ifndef HBLOCK_WRITE_SIDECAR_H
#define HBLOCK_WRITE_SIDECAR_H

#include "store/paths.h"

#include <stdio.h>

/* What hblock_field cannot say of a field. */
typedef struct {
    int64_t points[3];
    const double *direction;
    const char *const *component_names; /* May be NULL. */
    bool states_points;                 /* Beside another mesh, points could pass for its cells. */
    bool has_latitudes;
    /* NULL, or the paths of its positions: in its own coordinates, and as x, y and z with any depth
     * that it needs. */
    const char *positions, *cartesian;
} field_place;

/* ParaView's XDMF reader fails on cells that have no depth, so theirs get a second layer of points.
 */
static inline bool needs_depth(const field_place *place, bool on_cells)
{
    return on_cells && (place->points[0] == 1 || place->points[1] == 1 || place->points[2] == 1);
}

/* It starts zeroed, and must not move. */
typedef struct {
    file_name path, draft;
    const char *data_name;
    FILE *stream;
    char *text;
    size_t length;
    bool is_series;
    int step;
    double time;
    arena memory; /* Of the step under way. */
    struct step_entry *entries;
    size_t entry_count;
} sidecar;

/* `data_path` must last. Free it even after a failure. */
hblock_status sidecar_begin(sidecar *xdmf, const char *data_path, int steps, hblock_error *error);
/* False if memory runs out. */
bool sidecar_add(sidecar *xdmf, const char *step_path, const hblock_field *field,
                 const int64_t size[3], const field_place *place);
void sidecar_end_step(sidecar *xdmf);
/* Writes it under the name `draft`, which the caller changes to `path`. */
hblock_status sidecar_write(sidecar *xdmf, hblock_error *error);
void sidecar_free(sidecar *xdmf);

#endif

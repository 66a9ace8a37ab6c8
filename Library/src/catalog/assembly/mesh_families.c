/* What is settled about the meshes once all of them are known. */
#include <stdlib.h>

#include "catalog/assembly/assemble.h"

static bool are_neighbours(const run_mesh *faces, const run_mesh *centres)
{
    for (int a = 0; a < 3; a++)
        if (llabs(faces->steps.items->points[a] - centres->steps.items->points[a]) > 1)
            return false;
    return true;
}

void find_centres(builder *b)
{
    const catalog *c = b->catalog;
    bool *has_faces = NEW(b, bool, c->meshes.count);
    double *centred_values = NEW(b, double, c->meshes.count);
    for (const run_field *field = c->fields.items; field < c->fields.items + c->fields.count;
         field++) {
        const stored_field *stored = field->steps.items->stored;
        has_faces[field->mesh] |= stored->is_staggered;
        centred_values[field->mesh] +=
            stored->is_staggered || stored->is_auxiliary ? 0 : field->most_values;
    }
    for (size_t m = 0; m < c->meshes.count; m++) {
        run_mesh *mesh = &c->meshes.items[m];
        mesh->centres = (int)m;
        for (size_t other = 0; has_faces[m] && centred_values[m] == 0 && other < c->meshes.count;
             other++)
            if (centred_values[other] > centred_values[mesh->centres] &&
                are_neighbours(mesh, &c->meshes.items[other]))
                mesh->centres = (int)other;
    }
}

static const geometry *scaled_copy(builder *b, const geometry *placed, double scale)
{
    geometry *scaled = memcpy(NEW(b, geometry, 1), placed, sizeof *placed);
    axis_geometry *z = &scaled->axes[2];
    z->origin *= scale;
    z->spacing *= scale;
    double *positions = z->positions ? NEW(b, double, (size_t)z->count) : NULL;
    for (int64_t i = 0; positions && i < z->count; i++)
        positions[i] = scale * z->positions[i];
    z->positions = positions;
    return scaled;
}

void scale_vertically(builder *b)
{
    const double scale = b->run_options->vertical_scale;
    const geometry *last = NULL, *last_scaled = NULL; /* Steps often share their geometry. */
    for (size_t m = 0; scale != 0 && scale != 1 && m < b->catalog->meshes.count; m++) {
        const run_mesh *mesh = &b->catalog->meshes.items[m];
        for (mesh_step *at = mesh->steps.items; at < mesh->steps.items + mesh->steps.count; at++) {
            if (at->geometry != last)
                last_scaled = scaled_copy(b, last = at->geometry, scale);
            at->geometry = last_scaled;
        }
    }
}

/* Which meshes lie on the faces of others. */
#include <stdlib.h>

#include "catalog/assembly/vectors.h"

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

void name_collocated_meshes(builder *b)
{
    const catalog *c = b->catalog;
    for (const run_field *field = c->fields.items; field < c->fields.items + c->fields.count;
         field++) {
        run_mesh *mesh = &c->meshes.items[field->mesh];
        const run_field *namesake = table_find(&c->fields_by_name, mesh->name);
        if (namesake && namesake->steps.items->stored->is_collocated &&
            !field->steps.items->stored->is_collocated)
            mesh->name = field->name;
    }
}

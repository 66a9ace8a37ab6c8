/* From a volume to its tree. */
#include "store/volumes/volume.h"

#include "base/ascii.h"
#include "store/grid_tree.h"

#include <math.h>

bool has_ending(const file_head *head, const char *ending)
{
    const char *dot = strrchr(head->path, '.');
    return !head->is_folder && dot && is_alike(dot, ending);
}

/* A plane that lies in space gets its normal as its third axis. */
void point_axis(volume *v, int axis, const double step[3])
{
    double *m = v->direction;
    v->spacing[axis] = sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
    for (int i = 0; i < 3; i++)
        m[3 * i + axis] = step[i] / v->spacing[axis];
    for (int i = 0; axis == 1 && i < 3; i++) {
        const int j = 3 * ((i + 1) % 3), k = 3 * ((i + 2) % 3);
        m[3 * i + 2] = m[j] * m[k + 1] - m[k] * m[j + 1];
    }
    if (!(v->spacing[axis] > 0 && isfinite(v->spacing[axis])))
        cursor_fail(&v->at, "its direction of %c has no length", axis_letter(axis));
}

static bool describe(const volume *v, node *root, node *dataset)
{
    double points[3] = {1, 1, 1};
    char axes[MAX_VOLUME_AXES + 1] = "";
    for (int i = 0; i < v->axis_count; i++) {
        dataset->shape[v->axis_count - 1 - i] = v->size[i];
        axes[v->axis_count - 1 - i] = v->axes[i];
        if (v->axes[i] >= 'x')
            points[v->axes[i] - 'x'] =
                (double)v->size[i] + (v->on_cells && (v->size[i] > 1 || v->axes[i] != 'z'));
    }
    dataset->kind = NODE_DATASET;
    dataset->axis_count = v->axis_count;
    dataset->element = v->element;
    arena *memory = v->memory;
    return node_attach_text(memory, dataset, GRID_AXES, axes) &&
           node_attach_numbers(memory, dataset, GRID_SCALING, v->scaling, 2) &&
           node_attach_numbers(memory, root, GRID_POINTS, points, 3) &&
           node_attach_numbers(memory, root, GRID_ORIGIN, v->origin, 3) &&
           node_attach_numbers(memory, root, GRID_SPACING, v->spacing, 3) &&
           node_attach_numbers(memory, root, GRID_DIRECTION, v->direction, 9) &&
           node_attach_numbers(memory, root, GRID_TIME, &v->time, 1) &&
           node_attach_numbers(memory, root, GRID_TIME_STEP, &v->time_step, 1) &&
           (!v->note || node_attach_text(memory, root, GRID_NOTE, v->note));
}

hblock_status scan_volume(const store *file, arena *memory, void parse(volume *v), node **root,
                          hblock_error *error)
{
    volume v = {cursor_at_start(file->lent, error),
                memory,
                file,
                .is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
                .scaling = {1, 0},
                .spacing = {1, 1, 1},
                .direction = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                .time = NAN,
                .time_step = NAN};
    parse(&v);
    TRY(v.at.status);
    const char *name = v.name && *v.name ? v.name : name_after_file(memory, file->path);
    node *group = (*root = tree_create(memory))
                      ? node_add(memory, *root, v.on_cells ? GRID_CELL_DATA : GRID_POINT_DATA)
                      : NULL;
    node *dataset = group && name ? node_add(memory, group, name) : NULL;
    if (!dataset || !describe(&v, *root, dataset))
        return FAIL_MEMORY(error);
    if (node_values(dataset) > MAX_SAMPLES)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "its sizes are beyond the limit of 2^50 values");
    (*root)->data_folders = file->data_folders;
    locate_volume(&v, *root, dataset);
    return v.at.status;
}

#include "jobs/extract/contour/leaves.h"

typedef struct {
    int level;
    int64_t index[3]; /* It may be on the rim. */
} cell;

static int64_t count_of(const leaf_view *leaves, int level, int a)
{
    return leaves->meshes[level].cells.axes[a].count;
}

static cell off_rim(const leaf_view *leaves, cell own)
{
    for (int a = 0; a < 3; a++)
        own.index[a] = clamp64(own.index[a], 0, count_of(leaves, own.level, a) - 1);
    return own;
}

static const char *item_of(const box_memory *all, cell own)
{
    const char *item = all->data;
    for (int a = 0; a < 3; a++)
        item += (own.index[a] - all->box.lo[a]) * all->stride[a];
    return item;
}

static int level_at(const leaf_view *leaves, cell own)
{
    return *item_of(&leaves->layers[own.level].levels, off_rim(leaves, own));
}

static cell cell_of(const window *view, const int node[3])
{
    const int64_t *first = view->box.lo;
    return (cell){view->leaves->tile->level,
                  {first[0] + node[0], first[1] + node[1], first[2] + node[2]}};
}

/* A cell that finer ones cover stands for itself. */
static cell leaf_of(const leaf_view *leaves, cell own)
{
    const int level = level_at(leaves, own);
    if (level >= own.level)
        return own;
    for (int a = 0; a < 3; a++)
        own.index[a] = floor_div(own.index[a], leaves->meshes[own.level].scale[a] /
                                                   leaves->meshes[level].scale[a]);
    own.level = level;
    return own;
}

bool tile_owns(const window *view, const int cube[3])
{
    const leaf_view *leaves = view->leaves;
    bool is_own = false;
    for (int corner = 7; corner >= 0; corner--) {
        cell own = cell_of(view, cube);
        for (int a = 0; a < 3; a++)
            own.index[a] += corner >> a & 1;
        own = off_rim(leaves, own);
        const int level = level_at(leaves, own);
        if (level > own.level)
            return false;
        if (level < own.level)
            continue;
        is_own = true;
        for (int a = 0; a < 3; a++)
            is_own &=
                own.index[a] >= leaves->tile->box.lo[a] && own.index[a] < leaves->tile->box.hi[a];
    }
    return is_own;
}

uint64_t leaf_name(const window *view, const int node[3])
{
    const cell leaf = leaf_of(view->leaves, cell_of(view, node));
    return hash_numbers(hash_number(0, leaf.level), leaf.index, 3);
}

static void locate(const contour_job *job, const leaf_view *leaves, cell own, double position[3])
{
    const selected_mesh *mesh = &leaves->meshes[own.level];
    for (int a = 0; a < 3; a++) {
        double ends[2];
        for (int end = 0; end < 2; end++)
            ends[end] = (mesh->mesh->form.is_curved ? point_position : position_along)(
                mesh, a, clamp64(own.index[a] + end, 0, count_of(leaves, own.level, a)));
        position[a] = (ends[0] + ends[1]) / 2;
    }
    bend(job, position);
}

static double value_of(const contour_job *job, const leaf_view *leaves, cell own)
{
    double value;
    load_doubles(job->channels->type, item_of(&leaves->layers[own.level].values, own), 0, 1,
                 &value);
    return value;
}

static cell beside(const leaf_view *leaves, cell own, int side)
{
    own.index[side / 2] += side % 2 ? 1 : -1;
    return off_rim(leaves, own);
}

/* A coarser neighbour's value lies at its own centre, which is off the axis. */
static void find_gradient(const contour_job *job, const leaf_view *leaves, cell own,
                          double gradient[3])
{
    double ways[3][3] = {0}, rises[3] = {0};
    for (int side = 0; side < 6; side++) {
        cell other = beside(leaves, own, side);
        other = isfinite(value_of(job, leaves, other)) ? other : own;
        const double sign = side % 2 ? 1 : -1;
        double position[3];
        locate(job, leaves, leaf_of(leaves, other), position);
        rises[side / 2] += sign * value_of(job, leaves, other);
        for (int i = 0; i < 3; i++)
            ways[side / 2][i] += sign * position[i];
    }
    solve_gradient(ways, rises, gradient);
}

bool describe_leaf(const contour_job *job, const window *view, const int node[3],
                   double position[3], double gradient[3])
{
    const leaf_view *leaves = view->leaves;
    const cell own = cell_of(view, node), leaf = leaf_of(leaves, own);
    bool is_plain = leaf.level == own.level;
    for (int side = 0; is_plain && gradient && side < 6; side++)
        is_plain = level_at(leaves, beside(leaves, off_rim(leaves, own), side)) >= own.level;
    if (is_plain)
        return false;
    locate(job, leaves, leaf, position);
    if (gradient)
        find_gradient(job, leaves, off_rim(leaves, leaf), gradient);
    return true;
}

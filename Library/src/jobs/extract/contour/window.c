/* A window's samples, where they lie, and what lies between them. */
#include "jobs/extract/contour/job.h"

static const int strides[3] = {1, SIDE, SIDE *SIDE};

bool window_move(window *view, hblock_box cubes, int64_t number)
{
    for (int a = 0; a < 3; a++) {
        const int64_t width = cubes.hi[a] - cubes.lo[a], count = ceil_div(width, MOST_CUBES);
        view->cubes.lo[a] = cubes.lo[a] + width * (number % count) / count;
        view->cubes.hi[a] = cubes.lo[a] + width * (number % count + 1) / count;
        view->box.lo[a] = view->cubes.lo[a] - 1;
        view->box.hi[a] = view->cubes.hi[a] + 2;
        number /= count;
    }
    return number == 0;
}

ALSO_FOR_AVX2 static void widen(hblock_type type, box_memory from, box_memory to)
{
    const int width = (int)(from.box.hi[0] - from.box.lo[0]);
    for (int64_t z = 0; z < from.box.hi[2] - from.box.lo[2]; z++)
        for (int64_t y = 0; y < from.box.hi[1] - from.box.lo[1]; y++) {
            const char *row = from.data + z * from.stride[2] + y * from.stride[1];
            double *wide = (double *)(to.data + z * to.stride[2] + y * to.stride[1]);
            if (type != HBLOCK_FLOAT32)
                load_doubles(type, row, from.stride[0], width, wide);
            else
                for (int x = 0; x < width; x++)
                    wide[x] = ((const float *)row)[x];
        }
}

void window_take(const contour_job *job, window *view, int number, box_memory from)
{
    const hblock_box box = box_intersect(from.box, view->box);
    if (hblock_box_volume(box) == 0)
        return;
    const ptrdiff_t bytes = (ptrdiff_t)(number ? job->channels[number].bytes : sizeof(double));
    box_memory to = {view->box,
                     number ? view->channels[number].data : (char *)view->values,
                     {bytes, bytes * SIDE, bytes * SIDE * SIDE}};
    if (number)
        box_copy(box_memory_part(from, box), box_memory_part(to, box));
    else
        widen(job->channels->type, box_memory_part(from, box), box_memory_part(to, box));
}

/* The nearest node of the window that has a sample. */
static int held(const contour_job *job, const window *view, bool on_cells, int a, int node)
{
    const int64_t first = view->box.lo[a], count = samples_of(view->mesh, on_cells)->axes[a].count;
    return job->wraps[a] ? node : (int)(clamp64(first + node, 0, count - 1) - first);
}

/* The rim repeats the outer cells. Across a periodic seam, it lies between those of both ends. */
static void make_rim(const contour_job *job, window *view, int a, bool is_upper)
{
    const int64_t node = (is_upper ? view->mesh->cells.axes[a].count : -1) - view->box.lo[a];
    if (node < 0 || node >= view->box.hi[a] - view->box.lo[a])
        return;
    const int rim = (int)node, below = rim - is_upper;
    const double *centres = view->centres[a];
    view->at[a][rim] = view->points[a][below + 1];
    const double t = (view->at[a][rim] - centres[below]) / (centres[below + 1] - centres[below]);
    for (int i = 0; i < SIDE * SIDE; i++) {
        double *low =
                   view->values + (ptrdiff_t)(below * strides[a] + i % SIDE * strides[(a + 1) % 3] +
                                              i / SIDE * strides[(a + 2) % 3]),
               *high = low + strides[a];
        *(is_upper ? high : low) = !job->wraps[a]  ? *(is_upper ? low : high)
                                   : *low == *high ? *low
                                                   : (1 - t) * *low + t * *high;
    }
}

void window_finish(const contour_job *job, window *view)
{
    const bool is_curved = view->mesh->mesh->form.is_curved;
    for (int a = 0; a < 3; a++) {
        const int count = (int)(view->box.hi[a] - view->box.lo[a]);
        double *points = view->points[a];
        for (int i = 0; i <= count; i++) {
            const int64_t point = view->box.lo[a] + held(job, view, false, a, i);
            points[i] = has_curve(job) ? (double)point
                        : is_curved    ? point_position(view->mesh, a, point)
                                       : position_along(view->mesh, a, point);
        }
        for (int i = 0; i < count; i++) {
            const int cell = held(job, view, true, a, i);
            view->centres[a][i] = (points[cell] + points[cell + 1]) / 2;
            view->at[a][i] = job->on_cells ? view->centres[a][i] : points[i];
        }
        view->least[a] = held(job, view, job->on_cells, a, 0);
        view->most[a] = held(job, view, job->on_cells, a, count - 1);
    }
    for (int side = 0; job->on_cells && side < 6; side++)
        make_rim(job, view, side / 2, side % 2);
}

static const char *sample_at(const contour_job *job, const window *view, int number,
                             const int node[3])
{
    const channel *wanted = &job->channels[number];
    int own[3];
    for (int a = 0; a < 3; a++)
        own[a] = held(job, view, wanted->on_cells, a, node[a]);
    return view->channels[number].data + (size_t)node_number(own) * wanted->bytes;
}

bool window_hides(const contour_job *job, const window *view, const int cube[3])
{
    for (int c = job->field_count; c < job->marks_end; c++) {
        const bool on_cells = job->channels[c].on_cells, is_at_corners = on_cells == job->on_cells;
        for (int corner = is_at_corners || on_cells ? 0 : 7, end = is_at_corners ? 8 : corner + 1;
             corner < end; corner++) {
            const int node[3] = {cube[0] + (corner & 1), cube[1] + (corner >> 1 & 1),
                                 cube[2] + (corner >> 2)};
            if (*sample_at(job, view, c, node) & (on_cells ? HIDDEN_CELL : HIDDEN_POINT))
                return true;
        }
    }
    return false;
}

/* A sample with no weight is not touched, since it may be missing. */
static void blend(const contour_job *job, const window *view, int number, const int base[3],
                  const double shares[3], double values[])
{
    const channel *wanted = &job->channels[number];
    const int blended = (shares[0] > 0) | (shares[1] > 0) << 1 | (shares[2] > 0) << 2;
    memset(values, 0, (size_t)wanted->components * sizeof *values);
    for (int corner = 0; corner <= blended; corner++) {
        if (corner & ~blended)
            continue;
        int node[3];
        double weight = 1, own[MAX_COMPONENTS];
        for (int a = 0; a < 3; a++) {
            node[a] = base[a] + (corner >> a & 1);
            weight *= corner >> a & 1 ? shares[a] : 1 - shares[a];
        }
        load_doubles(wanted->type, sample_at(job, view, number, node),
                     (ptrdiff_t)hblock_type_size(wanted->type), wanted->components, own);
        for (int i = 0; weight > 0 && i < wanted->components; i++)
            values[i] += weight * own[i];
    }
}

void window_sample(const contour_job *job, const window *view, int number, const int node[3],
                   int axis, double t, double values[])
{
    const bool on_cells = job->channels[number].on_cells;
    int base[3];
    double shares[3];
    for (int a = 0; a < 3; a++) {
        base[a] = node[a];
        shares[a] = a == axis ? t : 0;
        if (on_cells == job->on_cells && !(on_cells && job->wraps[a]))
            continue;
        const double *at = view->at[a] + node[a], x = at[0] + shares[a] * (at[a == axis] - at[0]),
                     *samples = on_cells ? view->centres[a] : view->points[a];
        for (base[a] = node[a] - 1;; base[a]++) {
            shares[a] = (x - samples[base[a]]) / (samples[base[a] + 1] - samples[base[a]]);
            if (shares[a] < 1 || base[a] == node[a] + (a == axis))
                break;
        }
        shares[a] = shares[a] > 0 ? fmin(shares[a], 1) : 0;
    }
    blend(job, view, number, base, shares, values);
}

/* The nodes between which a difference is taken. Where a neighbour lacks, it is the node itself. */
static double rise_at(const window *view, const int node[3], int a, int ends[2])
{
    const double *value = view->values + node_number(node);
    const int down = node[a] > view->least[a] && isfinite(value[-strides[a]]),
              up = node[a] < view->most[a] && isfinite(value[strides[a]]);
    ends[0] = node[a] - down;
    ends[1] = node[a] + up;
    return value[up ? strides[a] : 0] - value[down ? -strides[a] : 0];
}

static void leave_rim(const window *view, const int node[3], int own[3])
{
    for (int a = 0; a < 3; a++)
        own[a] = (int)clamp64(node[a], view->least[a], view->most[a]);
}

void straight_gradient(const window *view, const int node[3], double gradient[3])
{
    int own[3], ends[2];
    leave_rim(view, node, own);
    for (int a = 0; a < 3; a++) {
        const double rise = rise_at(view, own, a, ends);
        gradient[a] = rise * (1 / (view->at[a][ends[1]] - view->at[a][ends[0]]));
        gradient[a] = isfinite(gradient[a]) ? gradient[a] : 0;
    }
}

static double cross_ways(double ways[3][3], double crossed[3][3])
{
    for (int a = 0; a < 3; a++)
        for (int i = 0; i < 3; i++) {
            const double *u = ways[(a + 1) % 3], *v = ways[(a + 2) % 3];
            crossed[a][i] = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
        }
    return ways[0][0] * crossed[0][0] + ways[0][1] * crossed[0][1] + ways[0][2] * crossed[0][2];
}

void solve_gradient(double ways[3][3], const double rises[3], double gradient[3])
{
    double crossed[3][3];
    const double volume = cross_ways(ways, crossed);
    for (int i = 0; i < 3; i++) {
        gradient[i] =
            (rises[0] * crossed[0][i] + rises[1] * crossed[1][i] + rises[2] * crossed[2][i]) /
            volume;
        gradient[i] = isfinite(gradient[i]) ? gradient[i] : 0;
    }
}

void bend(const contour_job *job, double position[3])
{
    const mesh_form *form = &job->selected->mesh->form;
    if (form->is_curved)
        to_cartesian(&job->selected->whole->geometry->system, form->vertical_scale, position);
}

static void locate(const contour_job *job, const window *view, const int node[3],
                   double position[3])
{
    if (has_curve(job)) {
        window_sample(job, view, job->marks_end, node, 0, 0, position);
        return;
    }
    for (int a = 0; a < 3; a++)
        position[a] = view->at[a][node[a]];
    bend(job, position);
}

/* From one face of a curved cell or cube to the other. */
static void way_across(const contour_job *job, const window *view, const int cell[3], int a,
                       double way[3])
{
    double ends[2][3], shares[3] = {0.5, 0.5, 0.5};
    for (int end = 0; end < 2; end++) {
        shares[a] = end;
        blend(job, view, job->marks_end, cell, shares, ends[end]);
    }
    for (int i = 0; i < 3; i++)
        way[i] = ends[1][i] - ends[0][i];
}

static void way_between(const contour_job *job, const window *view, const int node[3], int a,
                        const int ends[2], double way[3])
{
    double at[2][3];
    for (int end = 0; end < 2; end++) {
        int other[3] = {node[0], node[1], node[2]};
        other[a] = ends[end];
        locate(job, view, other, at[end]);
    }
    for (int i = 0; i < 3; i++)
        way[i] = at[1][i] - at[0][i];
}

void describe_curved(const contour_job *job, const window *view, const int node[3],
                     double position[3], double gradient[3])
{
    locate(job, view, node, position);
    if (!gradient)
        return;
    int own[3], ends[2];
    double ways[3][3], rises[3];
    leave_rim(view, node, own);
    for (int a = 0; a < 3; a++) {
        rises[a] = rise_at(view, own, a, ends);
        if (has_curve(job) && job->on_cells) { /* The window lacks the next cells' far corners. */
            rises[a] /= fmax(ends[1] - ends[0], 1);
            way_across(job, view, own, a, ways[a]);
        } else {
            way_between(job, view, own, a,
                        ends[0] < ends[1] ? ends : (int[]){own[a] - 1, own[a] + 1}, ways[a]);
        }
    }
    solve_gradient(ways, rises, gradient);
}

bool is_left_handed(const contour_job *job, const window *view, const int cube[3])
{
    double ways[3][3] = {0}, crossed[3][3];
    for (int edge = 0; edge < 12; edge++) {
        const int a = edge / 4;
        int node[3] = {cube[0], cube[1], cube[2]};
        node[(a + 1) % 3] += edge & 1;
        node[(a + 2) % 3] += edge >> 1 & 1;
        double way[3];
        way_between(job, view, node, a, (int[]){cube[a], cube[a] + 1}, way);
        for (int i = 0; i < 3; i++)
            ways[a][i] += way[i];
    }
    const bool is_left = cross_ways(ways, crossed) < 0;
    memcpy(ways, view->mesh->whole->geometry->direction, sizeof ways);
    return is_left != (!view->mesh->mesh->form.is_curved && cross_ways(ways, crossed) < 0);
}

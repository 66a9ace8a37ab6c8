/* Marching cubes in one window: first the triangles, and then the points that they use. */
#include "jobs/extract/contour/leaves.h"

#define ON_NODE 3

static const int strides[4] = {1, SIDE, SIDE *SIDE, 0};

typedef struct {
    contour_job *job;
    worker *own;
    const window *view;
    size_t value_number;
    double isovalue;
    bool is_plain; /* No value is missing, infinite or the isovalue, and no cube is left out. */
    int edge_slots[32];
    int cubes[3];
    int point_count, corner_count;
    /* To space, from the axes of a straight mesh that is turned. */
    bool is_turned;
    double direction[3][3], gradient_turn[3][3];
    double inverse_spans[3][SIDE]; /* Of central differences, or NaN where there are none. */
} marching;

static void split_node(int number, int node[3])
{
    node[0] = number % SIDE;
    node[1] = number / SIDE % SIDE;
    node[2] = number / (SIDE * SIDE);
}

static int corner_offset(int corner)
{
    return (corner & 1) + (corner >> 1 & 1) * SIDE + (corner >> 2) * SIDE * SIDE;
}

/* Gives each cube its case, or 0 if it has no surface. False if any value needs care. */
ALSO_FOR_AVX2 static bool classify(const double *restrict values, double isovalue, int planes,
                                   uint8_t *restrict inside, uint8_t *restrict codes)
{
    const int first = SIDE * SIDE, end = (planes + 2) * SIDE * SIDE;
    int64_t needs_care = 0;
    for (int i = first; i < end; i++) {
        const double distance = fabs(values[i] - isovalue);
        inside[i] = values[i] >= isovalue;
        needs_care |= ((distance > 0) & (distance < INFINITY)) ? 0 : 1;
    }
    for (int i = first; i < end - corner_offset(7); i++) {
        uint8_t code = 0;
        for (int corner = 7; corner >= 0; corner--)
            code = (uint8_t)(code + code + inside[i + corner_offset(corner)]);
        codes[i] = code == UINT8_MAX ? 0 : code;
    }
    return !needs_care;
}

static inline void add_corner(worker *own, int slot, int *points, int *corners)
{
    const int known = own->point_in_slot[slot], point = known ? known : *points + 1;
    own->slots[*points] = (uint16_t)slot;
    *points += !known;
    own->point_in_slot[slot] = (uint16_t)point;
    own->corners[(*corners)++] = (uint16_t)(point - 1);
}

/* The surface passes through a node that has the isovalue, or whose neighbour is infinite. */
static int settle(const marching *work, int slot)
{
    const int ends[2] = {slot / 4, slot / 4 + strides[slot % 4]};
    const double *values = work->view->values;
    for (int end = 0; end < 2; end++)
        if (values[ends[end]] == work->isovalue ||
            (isinf(values[ends[!end]]) && !isinf(values[ends[end]])))
            return 4 * ends[end] + ON_NODE;
    return slot;
}

/* It is the same for one point from any window. */
static uint64_t key_of(const marching *work, int slot)
{
    const window *view = work->view;
    int node[3];
    split_node(slot / 4, node);
    if (view->leaves) {
        const uint64_t key = hash_number(leaf_name(view, node), (int64_t)work->value_number);
        split_node(slot / 4 + strides[slot % 4], node);
        return hash_number(key, (int64_t)leaf_name(view, node));
    }
    uint64_t key = 0;
    for (int a = 2; a >= 0; a--)
        key = key * (uint64_t)(view->mesh->points.axes[a].count + 1) +
              (uint64_t)(view->box.lo[a] + node[a] + 1);
    return (4 * key + (uint64_t)(slot % 4)) * work->job->request->count + work->value_number;
}

static void add_cube_with_care(marching *work, int number)
{
    const window *view = work->view;
    int cube[3];
    split_node(number, cube);
    for (int corner = 0; corner < 8; corner++)
        if (isnan(view->values[number + corner_offset(corner)]))
            return;
    if ((view->leaves && !tile_owns(view, cube)) || window_hides(work->job, view, cube))
        return;
    const cube_case *shape = &work->job->cases[work->own->codes[number]];
    for (int first = 0; first < shape->count; first += 3) {
        int slots[3];
        uint64_t keys[3];
        for (int i = 0; i < 3; i++) {
            slots[i] = settle(work, 4 * number + work->edge_slots[shape->edges[first + i]]);
            keys[i] = view->leaves ? key_of(work, slots[i]) : (uint64_t)slots[i];
        }
        for (int i = 0; i < 3 && keys[0] != keys[1] && keys[1] != keys[2] && keys[2] != keys[0];
             i++)
            add_corner(work->own, slots[i], &work->point_count, &work->corner_count);
    }
}

/* Gives the number of one cube that has triangles. */
static int add_triangles(marching *work)
{
    worker *own = work->own;
    int sample_cube = 0;
    for (int z = 1; z <= work->cubes[2]; z++) {
        int crossed[SIDE * SIDE], count = 0;
        for (int y = 1; y <= work->cubes[1]; y++) {
            const int first = (z * SIDE + y) * SIDE + 1;
            uint64_t words[2];
            memcpy(words, own->codes + first, sizeof words);
            if (words[0] | words[1] | own->codes[first + MOST_CUBES - 1])
                for (int i = first; i < first + work->cubes[0]; i++) {
                    crossed[count] = i;
                    count += own->codes[i] != 0;
                }
        }
        for (int i = 0; !work->is_plain && i < count; i++) {
            const int before = work->corner_count;
            add_cube_with_care(work, crossed[i]);
            sample_cube = work->corner_count > before ? crossed[i] : sample_cube;
        }
        int points = work->point_count, corners = work->corner_count;
        for (int i = 0; work->is_plain && i < count; i++) {
            const cube_case shape = work->job->cases[own->codes[sample_cube = crossed[i]]];
            for (int c = 0; c < shape.count; c += 3)
                for (int k = 0; k < 3; k++)
                    add_corner(own, 4 * crossed[i] + work->edge_slots[shape.edges[c + k]], &points,
                               &corners);
        }
        work->point_count = points;
        work->corner_count = corners;
    }
    return sample_cube;
}

static inline void describe(const marching *work, int number, double position[3],
                            double gradient[3])
{
    const window *view = work->view;
    int node[3];
    split_node(number, node);
    if (view->leaves && describe_leaf(work->job, view, node, position, gradient))
        return;
    if (view->mesh->mesh->form.is_curved) {
        describe_curved(work->job, view, node, position, gradient);
        return;
    }
    for (int a = 0; a < 3; a++)
        position[a] = view->at[a][node[a]];
    if (!gradient)
        return;
    for (int a = 0; a < 3; a++)
        gradient[a] = (view->values[number + strides[a]] - view->values[number - strides[a]]) *
                      work->inverse_spans[a][node[a]];
    if (!isfinite(gradient[0] + gradient[1] + gradient[2]))
        straight_gradient(view, node, gradient);
}

static void turn(const double matrix[3][3], double vector[3])
{
    const double x = vector[0], y = vector[1], z = vector[2];
    for (int row = 0; row < 3; row++)
        vector[row] = matrix[row][0] * x + matrix[row][1] * y + matrix[row][2] * z;
}

static void add_colours(const marching *work, int slot, double t, char *record)
{
    int node[3];
    split_node(slot / 4, node);
    for (int c = 1; c < work->job->field_count; c++) {
        const channel *colour = &work->job->channels[c];
        const hblock_type type = output_type(colour->type);
        const ptrdiff_t size = (ptrdiff_t)hblock_type_size(type);
        double values[MAX_COMPONENTS];
        window_sample(work->job, work->view, c, node, slot % 4, t, values);
        store_doubles(type, values, colour->components, record, size);
        record += size * colour->components;
    }
}

static void add_point(const marching *work, int slot, char *record)
{
    const bool has_normals = work->job->request->has_normals;
    const int low = slot / 4, high = low + strides[slot % 4];
    const double *values = work->view->values;
    double t = (work->isovalue - values[low]) / (values[high] - values[low]);
    t = low == high ? 0 : t >= 0 ? t : 0.5;
    double ends[2][3], gradients[2][3] = {0}, position[3], normal[3];
    describe(work, low, ends[0], has_normals ? gradients[0] : NULL);
    describe(work, high, ends[1], has_normals ? gradients[1] : NULL);
    for (int a = 0; a < 3; a++) {
        position[a] = ends[0][a] + t * (ends[1][a] - ends[0][a]);
        normal[a] = gradients[0][a] + t * (gradients[1][a] - gradients[0][a]);
    }
    if (work->is_turned) {
        turn(work->direction, position);
        turn(work->gradient_turn, normal);
    }
    const double square = normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2],
                 scale = square > 0 ? -1 / sqrt(square) : 0;
    float *numbers = (float *)record;
    for (int a = 0; a < 3; a++)
        numbers[a] = (float)position[a];
    for (int a = 0; has_normals && a < 3; a++)
        numbers[3 + a] = (float)(scale * normal[a]);
    if (work->job->field_count > 1)
        add_colours(work, slot, t, record + sizeof(float[3]) * (1 + has_normals));
}

static bool is_shared(const marching *work, int slot)
{
    int node[3];
    split_node(slot / 4, node);
    bool is_on_face = false;
    for (int a = 0; a < 3; a++)
        is_on_face |= (a != slot % 4) & ((node[a] == 1) | (node[a] == work->cubes[a] + 1));
    return is_on_face || work->view->leaves;
}

static hblock_status add_part(marching *work, int sample_cube, hblock_error *error)
{
    worker *own = work->own;
    part *made;
    TRY(part_begin(work->job, own, work->point_count, work->corner_count, &made, error));
    made->isovalue = work->isovalue;
    for (int i = 0; i < work->point_count; i++) {
        const int slot = own->slots[i];
        own->point_in_slot[slot] = 0;
        add_point(work, slot, made->records + (size_t)i * work->job->record_bytes);
        if (is_shared(work, slot))
            made->shared[made->shared_count++] = (shared_point){key_of(work, slot), (uint16_t)i};
    }
    int cube[3];
    split_node(sample_cube, cube);
    memcpy(made->corners, own->corners, (size_t)work->corner_count * sizeof *own->corners);
    if (is_left_handed(work->job, work->view, cube))
        for (int i = 0; i < work->corner_count; i += 3) {
            made->corners[i + 1] = own->corners[i + 2];
            made->corners[i + 2] = own->corners[i + 1];
        }
    part_end(work->job, own);
    return HBLOCK_OK;
}

static void prepare(marching *work)
{
    const window *view = work->view;
    const double *direction = view->mesh->whole->geometry->direction;
    for (int edge = 0; edge < 32; edge++)
        work->edge_slots[edge] = 4 * corner_offset(edge / 4) + edge % 4;
    double axes[3][3];
    for (int i = 0; i < 9; i++) {
        work->direction[i / 3][i % 3] = axes[i % 3][i / 3] = direction[i];
        work->is_turned |= direction[i] != (i % 4 == 0) && !view->mesh->mesh->form.is_curved;
    }
    for (int a = 0; a < 3; a++) {
        work->cubes[a] = (int)(view->cubes.hi[a] - view->cubes.lo[a]);
        for (int i = 1; i <= work->cubes[a] + 1; i++)
            work->inverse_spans[a][i] = i > view->least[a] && i < view->most[a]
                                            ? 1 / (view->at[a][i + 1] - view->at[a][i - 1])
                                            : NAN;
        double column[3];
        solve_gradient(axes, (double[]){a == 0, a == 1, a == 2}, column);
        for (int row = 0; row < 3; row++)
            work->gradient_turn[row][a] = column[row];
    }
}

hblock_status march(contour_job *job, worker *own, hblock_error *error)
{
    marching work = {job, own, .view = &own->view};
    window_finish(job, &own->view);
    prepare(&work);
    for (; work.value_number < job->request->count; work.value_number++) {
        work.isovalue = job->request->values[work.value_number];
        work.is_plain =
            classify(own->view.values, work.isovalue, work.cubes[2], own->inside, own->codes) &&
            !own->view.leaves && job->marks_end == job->field_count;
        work.point_count = work.corner_count = 0;
        const int sample_cube = add_triangles(&work);
        if (work.corner_count)
            TRY(add_part(&work, sample_cube, error));
    }
    return HBLOCK_OK;
}

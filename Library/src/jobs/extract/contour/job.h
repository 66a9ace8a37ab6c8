/*
 * A contour is made in small windows of nodes, each of which gives a part. A node is a point of the
 * mesh, or the centre of a cell. Cells also have a rim of nodes, -1 and n, on the mesh's boundary.
 * A cube lies between eight nodes, and has the index of the lowest.
 */
#ifndef HBLOCK_JOBS_EXTRACT_CONTOUR_JOB_H
#define HBLOCK_JOBS_EXTRACT_CONTOUR_JOB_H

#include "base/numbers.h"
#include "base/types.h"
#include "jobs/extract/extract.h"
#include "read/curved/curved.h"
#include "stats/extremes.h"

#include <math.h>
#include <stdatomic.h>

/* For its gradients, a window has one more node beyond each end of its cubes. */
#define SIDE 20
#define MOST_CUBES (SIDE - 3)
#define NODES (SIDE * SIDE * SIDE)
#define MOST_TRIANGLES 5

/* As in VTK's ghost marks. */
enum { HIDDEN_POINT = 2, HIDDEN_CELL = 32 };

/* Corner c is at bit a of c on axis a. An edge is 4 times its lower corner, plus its axis. */
typedef struct {
    uint8_t count, edges[3 * MOST_TRIANGLES];
} cube_case;

/* Anything that has a value at each point or cell. */
typedef struct {
    sampled_field sampled; /* It is zeroed for a curve's positions and hidden cells. */
    bool on_cells;
    hblock_type type;
    int components;
    size_t bytes;
} channel;

/* Memory that is taken a little at a time, and freed together. It starts zeroed. */
typedef struct {
    char *page, *next, *end;
    int64_t bytes;
} pool;

/* A point that other parts may have too. */
typedef struct __attribute__((packed, aligned(2))) {
    uint64_t key;
    uint16_t point;
} shared_point;

/* The triangles of one window and one isovalue. */
typedef struct part {
    struct part *earlier;
    int64_t task, number; /* They give an order that does not depend on threads. */
    double isovalue;
    int point_count, corner_count, shared_count;
    char *records; /* For each point: its position, its normal if any, and its colours. */
    uint16_t *corners;
    shared_point *shared;
} part;

typedef struct {
    const selected_mesh *mesh;
    int64_t task;
    hblock_box cubes, box;
    const struct leaf_view *leaves; /* NULL unless the mesh is refined. */
    /* The rest count nodes from box.lo. */
    int least[3], most[3]; /* The nodes that have samples of their own. */
    double points[3][SIDE + 1], centres[3][SIDE], at[3][SIDE];
    double values[NODES];
    box_memory *channels; /* All but the first, which is in `values`. */
} window;

/* What one thread has. */
typedef struct {
    window view;
    box_memory *read; /* Each channel, in the box that was read last. */
    pool parts, kept;
    part *last;
    uint8_t inside[NODES], codes[NODES];
    /* A slot is 4 times a node, plus the axis of an edge from it, or plus 3 for the node itself. */
    uint16_t point_in_slot[4 * NODES], slots[4 * NODES];
    uint16_t corners[3 * MOST_TRIANGLES * MOST_CUBES * MOST_CUBES * MOST_CUBES];
    double range[2]; /* As a value_range, of the finite values that it has surveyed. */
} worker;

typedef struct {
    reading *shared;
    const selected_mesh *selected;
    const contour_request *request;
    arena memory;
    bool on_cells, wraps[3], turns_vectors;
    /* The fields come first, then marks that may hide samples, and then any positions. */
    channel *channels;
    int field_count, marks_end, channel_count;
    curve_reading bent;
    size_t record_bytes;
    cube_case cases[256];

    brick_ranges *kept;
    uint64_t subject;
    bool knows_ranges;
    worker **workers;
    int threads;
    atomic_int_fast64_t part_bytes, corner_count;
} contour_job;

static inline bool has_curve(const contour_job *job)
{
    return job->marks_end < job->channel_count;
}

static inline const sampling *samples_of(const selected_mesh *mesh, bool on_cells)
{
    return on_cells ? &mesh->cells : &mesh->points;
}

static inline hblock_type output_type(hblock_type stored)
{
    return stored == HBLOCK_FLOAT32 || hblock_type_size(stored) < 4 ? HBLOCK_FLOAT32
                                                                    : HBLOCK_FLOAT64;
}

/* Numbers the items of a box of that size, with x fastest. */
static inline void split_number(int64_t number, const int64_t size[3], int64_t index[3])
{
    for (int a = 0; a < 3; number /= size[a++])
        index[a] = number % size[a];
}

/* ---- cases.c --------------------------------------------------------------------------------- */

/* Bit c of a case's number is set if corner c is inside. Triangles face away from the inside. */
void make_cases(cube_case cases[256]);

/* ---- channels.c: reading --------------------------------------------------------------------- */

/* Collective. */
hblock_status list_channels(contour_job *job, const extract_source *from, hblock_error *error);
/* The threads get room to read boxes of so many samples. */
hblock_status hire_workers(contour_job *job, int threads, int64_t samples, hblock_error *error);
void dismiss_workers(contour_job *job);
/* `mesh` is the job's, or one of its levels. */
hblock_status read_channel(const contour_job *job, reading *own, const selected_mesh *mesh,
                           int number, box_memory place, hblock_error *error);
/* These two fill `read` with the samples that each channel has in the box. */
hblock_status read_contoured(const contour_job *job, reading *own, const selected_mesh *mesh,
                             hblock_box box, box_memory read[], hblock_error *error);
hblock_status read_others(const contour_job *job, reading *own, const selected_mesh *mesh,
                          hblock_box box, box_memory read[], hblock_error *error);

/* ---- ranges.c -------------------------------------------------------------------------------- */

/* The greatest value is negated, so that one minimum joins both. */
typedef struct {
    double least, minus_most;
} value_range;

#define NO_VALUES ((value_range){INFINITY, INFINITY})

static inline value_range joined(value_range a, value_range b)
{
    return (value_range){a.least < b.least ? a.least : b.least,
                         a.minus_most < b.minus_most ? a.minus_most : b.minus_most};
}

static inline bool holds_surface(const contour_job *job, value_range range)
{
    for (size_t i = 0; i < job->request->count; i++)
        if (range.least < job->request->values[i] && job->request->values[i] <= -range.minus_most)
            return true;
    return false;
}

/* Collective. Finds whether the kept ranges serve, and else makes room for `count` empty ones. */
hblock_status ranges_begin(contour_job *job, int64_t count, hblock_error *error);
/* The range of each column along x of a box. NaN is passed over. */
void survey_columns(hblock_type type, box_memory values, value_range columns[]);
/* Takes in the finite values of a dense box, whose range is known. */
void survey_finite(worker *own, hblock_type type, box_memory values, value_range range);
/* Whether the file lists the range of each patch, so that nothing need be read to find them. */
bool states_ranges(const contour_job *job);
/* It covers a box of the cells at that scale, and may be wider. */
value_range stated_range(const contour_job *job, const sampling *cells, const int64_t scale[3],
                         hblock_box box);
/* Once all ranges have been given their stated ones. */
void accept_stated_ranges(contour_job *job, int64_t count);
/* Collective. Joins what the ranks have surveyed. */
hblock_status ranges_end(contour_job *job, int64_t count, hblock_error *error);

/* ---- window.c -------------------------------------------------------------------------------- */

/* Moves the window to one of those that cover the cubes. False if there are not so many. */
bool window_move(window *view, hblock_box cubes, int64_t number);
/* Copies what the window needs of a channel. The box of `from` counts nodes. */
void window_take(const contour_job *job, window *view, int number, box_memory from);
/* Once it has its samples, gives it its positions and its rim. */
void window_finish(const contour_job *job, window *view);
/* Whether marks hide the cube. */
bool window_hides(const contour_job *job, const window *view, const int cube[3]);
/* A channel's components at the share `t` of the way from a node along an axis. */
void window_sample(const contour_job *job, const window *view, int number, const int node[3],
                   int axis, double t, double values[]);
/* For a curved mesh, in space. `gradient` may be NULL. */
void describe_curved(const contour_job *job, const window *view, const int node[3],
                     double position[3], double gradient[3]);
/* Along the axes of a straight mesh. */
void straight_gradient(const window *view, const int node[3], double gradient[3]);
/* Whether x, y and z of the nodes turn the other way round in space, judged at this cube. */
bool is_left_handed(const contour_job *job, const window *view, const int cube[3]);
/* The gradient that gives these rises along three ways. */
void solve_gradient(double ways[3][3], const double rises[3], double gradient[3]);
/* Takes the coordinates of a curved mesh into space, and leaves others. */
void bend(const contour_job *job, double position[3]);

static inline int node_number(const int node[3])
{
    return (node[2] * SIDE + node[1]) * SIDE + node[0];
}

/* ---- march.c, parts.c ------------------------------------------------------------------------ */

/* Makes the parts of the worker's window, once that has its samples. */
hblock_status march(contour_job *job, worker *own, hblock_error *error);

/* Room that stays free until `next` is moved on, by a multiple of 8. NULL if memory runs out. */
char *pool_room(pool *memory, size_t bytes);
void pool_free(pool *memory);
/* A part with room for so much. End it once its shared points are counted. */
hblock_status part_begin(contour_job *job, worker *own, int points, int corners, part **made,
                         hblock_error *error);
void part_end(contour_job *job, worker *own);
/* Welds the parts of all workers. */
hblock_status weld_parts(contour_job *job, extract *made, hblock_error *error);

/* ---- uniform.c, refined.c: both are collective, and leave parts with the workers ------------- */

hblock_status contour_uniform(contour_job *job, hblock_error *error);
hblock_status contour_refined(contour_job *job, hblock_error *error);

#endif

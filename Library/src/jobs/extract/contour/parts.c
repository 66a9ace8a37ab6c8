/* Keeping the parts of a surface, and welding them into one. */
#include "jobs/extract/contour/job.h"

#include "base/buffer.h"

#include <stdlib.h>

/* Each page starts with the address of the one before. */
char *pool_room(pool *memory, size_t bytes)
{
    if (memory->page && bytes <= (size_t)(memory->end - memory->next))
        return memory->next;
    const int64_t size = max64((int64_t)(bytes + sizeof(int64_t)),
                               memory->bytes < MIB ? MIB / 4 : 2 * HUGE_PAGE_BYTES);
    char *page = hblock_buffer_create((size_t)size);
    if (!page)
        return NULL;
    *(char **)page = memory->page;
    *memory = (pool){page, page + sizeof(int64_t), page + size, memory->bytes + size};
    return memory->next;
}

void pool_free(pool *memory)
{
    for (char *page = memory->page, *earlier; page; page = earlier) {
        earlier = *(char **)page;
        hblock_buffer_release(page);
    }
    *memory = (pool){0};
}

hblock_status part_begin(contour_job *job, worker *own, int points, int corners, part **made,
                         hblock_error *error)
{
    if (atomic_fetch_add(&job->corner_count, corners) + corners > INT32_MAX)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "a rank would get more than the limit of %d triangles; choose a Region or "
                    "fewer Isosurfaces, or run more ranks",
                    INT32_MAX / 3);
    const size_t records = (size_t)points * job->record_bytes;
    char *room =
        pool_room(&own->parts, sizeof(part) + records + (size_t)corners * sizeof(uint16_t) +
                                   (size_t)points * sizeof(shared_point) + 8);
    if (!room)
        return FAIL_MEMORY(error);
    part *added = *made = (part *)room;
    *added = (part){own->last, own->view.task, own->last ? own->last->number + 1 : 0,
                    .point_count = points, .corner_count = corners};
    added->records = room + sizeof(part);
    added->corners = (uint16_t *)(added->records + records);
    added->shared = (shared_point *)(added->corners + corners);
    own->last = added;
    return HBLOCK_OK;
}

void part_end(contour_job *job, worker *own)
{
    const char *end = (char *)(own->last->shared + own->last->shared_count);
    const int64_t bytes = 8 * ceil_div(end - own->parts.next, 8);
    own->parts.next += bytes;
    atomic_fetch_add(&job->part_bytes, bytes);
}

static int by_order(const void *a, const void *b)
{
    const part *first = *(part *const *)a, *second = *(part *const *)b;
    const int64_t lead =
        first->task != second->task ? first->task - second->task : first->number - second->number;
    return (lead > 0) - (lead < 0);
}

typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    int32_t point; /* Counted from 1, so 0 is an empty entry. */
} weld;

typedef struct {
    const contour_job *job;
    extract *made;
    weld *welds;
    uint64_t weld_count;
    int32_t points;
    int64_t corners;
    int32_t numbers[4 * NODES]; /* Of the present part's points, in the whole. */
} joining;

static weld *first_weld(const joining *work, uint64_t key)
{
    return work->welds + ((key * 0x9e3779b97f4a7c15U >> 32) * work->weld_count >> 32);
}

static void number_points(joining *work, const part *from)
{
    for (int i = 0; i < from->shared_count; i++)
        __builtin_prefetch(first_weld(work, from->shared[i].key));
    for (int i = 0, point = 0; i <= from->shared_count; i++) {
        for (const int end = i < from->shared_count ? from->shared[i].point : from->point_count;
             point < end; point++)
            work->numbers[point] = work->points++;
        if (i == from->shared_count)
            break;
        weld *found = first_weld(work, from->shared[i].key);
        while (found->point && found->key != from->shared[i].key)
            found = found + 1 < work->welds + work->weld_count ? found + 1 : work->welds;
        if (!found->point)
            *found = (weld){from->shared[i].key, ++work->points};
        work->numbers[point++] = found->point - 1;
    }
}

/* A point that is welded has the same record in each part, so it may be written again. */
static inline void scatter(const joining *work, const part *from, const char *records,
                           size_t stride, size_t bytes, void *array)
{
    for (int i = 0; i < from->point_count; i++)
        memcpy((char *)array + (size_t)work->numbers[i] * bytes, records + (size_t)i * stride,
               bytes);
}

static size_t point_bytes(const hblock_output_array *array)
{
    return (size_t)array->components * hblock_type_size(array->type);
}

static void add_part(joining *work, const part *from)
{
    const contour_job *job = work->job;
    const extract *made = work->made;
    const size_t stride = job->record_bytes;
    number_points(work, from);
    for (int i = 0; i < from->corner_count; i++)
        made->corners[work->corners + i] = work->numbers[from->corners[i]];
    work->corners += from->corner_count;
    const char *next = from->records;
    for (int i = 0; i <= job->request->has_normals; i++, next += sizeof(float[3]))
        scatter(work, from, next, stride, sizeof(float[3]),
                i ? made->arrays[job->field_count].values : made->points);
    for (int c = 1; c < job->field_count; next += point_bytes(&made->arrays[c++]))
        scatter(work, from, next, stride, point_bytes(&made->arrays[c]), made->arrays[c].values);
    if (made->arrays->type == HBLOCK_FLOAT32)
        scatter(work, from, (char *)&(float){(float)from->isovalue}, 0, sizeof(float),
                made->arrays->values);
    else
        scatter(work, from, (const char *)&from->isovalue, 0, sizeof(double), made->arrays->values);
}

/* The ends of the buffers, which welding leaves over, are never touched. */
static bool make_room(extract *made, size_t points, size_t corners)
{
    bool has_memory = (made->points = hblock_buffer_create(points * sizeof(float[3]))) &&
                      (made->corners = hblock_buffer_create(corners * sizeof(int32_t)));
    for (int i = 0; has_memory && i < made->shape.array_count; i++)
        has_memory =
            (made->arrays[i].values = hblock_buffer_create(points * point_bytes(&made->arrays[i])));
    return has_memory;
}

hblock_status weld_parts(contour_job *job, extract *made, hblock_error *error)
{
    size_t count = 0, points = 0, shared = 0;
    for (int t = 0; t < job->threads; t++)
        count += job->workers[t]->last ? (size_t)job->workers[t]->last->number + 1 : 0;
    const part **parts = ARENA_NEW(&job->memory, const part *, count + 1);
    joining *work = ARENA_NEW(&job->memory, joining, 1);
    if (!parts || !work)
        return FAIL_MEMORY(error);
    for (int t = 0, listed = 0; t < job->threads; t++)
        for (const part *own = job->workers[t]->last; own; own = own->earlier) {
            parts[listed++] = own;
            points += (size_t)own->point_count;
            shared += (size_t)own->shared_count;
        }
    qsort(parts, count, sizeof(const part *), by_order);
    work->job = job;
    work->made = made;
    work->weld_count = shared + shared / 4 + 1;
    if (!make_room(made, points, (size_t)atomic_load(&job->corner_count)) ||
        !(work->welds = hblock_buffer_create(work->weld_count * sizeof(weld))))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        add_part(work, parts[i]);
    hblock_buffer_release(work->welds);
    made->shape.points[0] = work->points;
    made->shape.points[1] = work->corners / 3;
    for (int i = 0; i < made->shape.array_count; i++)
        made->arrays[i].samples = work->points;
    return HBLOCK_OK;
}

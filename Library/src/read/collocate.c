#include "base/numbers.h"
#include "base/types.h"
#include "read/component.h"

#include <math.h>
#include <stdlib.h>

/* Bounds the working memory, but for a least thickness that spares decoding chunks too often. */
#define BATCH_SAMPLES (2 * MIB)
#define BATCH_PLANES 16

/* Along one axis, sample i is the weighted sum of two stored neighbours, where they exist. */
typedef struct {
    axis_sampling samples[2];
    double weight[2];
    int64_t lo[2], hi[2]; /* The samples that have each neighbour. */
} stencil;

static stencil stencil_of(const component_read *read, int a)
{
    const stored_component *from = read->from;
    const hblock_box stored = from->blocks.bounds;
    const double below = floor(from->shift[a]), fraction = from->shift[a] - below;
    stencil made = {.weight = {1 - fraction, fraction}};
    for (int side = 0; side < 2; side++) {
        axis_sampling *axis = &made.samples[side];
        *axis = read->field.samples.axes[a];
        axis->first += (int64_t)below + side;
        const int64_t first = axis->first, last = first + (axis->count - 1) * axis->step;
        made.lo[side] = axis->period ? INT64_MIN : first < stored.lo[a] || first >= stored.hi[a];
        made.hi[side] =
            axis->period ? INT64_MAX : axis->count - (last < stored.lo[a] || last >= stored.hi[a]);
    }
    return made;
}

static double weight_at(const stencil *along, int side, int64_t index)
{
    const bool has_other = index >= along->lo[!side] && index < along->hi[!side];
    return has_other ? along->weight[side] : 1;
}

/* Each value of `sums` is a pair: the weighted sum of the neighbours that are not missing, and the
 * sum of their weights. */
static hblock_status add_corner(const component_read *read, const stencil stencils[3], int corner,
                                box_memory sums, void *scratch, hblock_error *error)
{
    component_read neighbour = *read;
    neighbour.type = HBLOCK_FLOAT64;
    hblock_box box = sums.box;
    int sides[3];
    for (int a = 0; a < 3; a++) {
        const int side = sides[a] = corner >> a & 1;
        if (side && read->from->shift[a] == 0)
            return HBLOCK_OK;
        neighbour.field.samples.axes[a] = stencils[a].samples[side];
        box.lo[a] = max64(box.lo[a], stencils[a].lo[side]);
        box.hi[a] = min64(box.hi[a], stencils[a].hi[side]);
    }
    if (hblock_box_volume(box) == 0)
        return HBLOCK_OK;
    const box_memory values = box_memory_dense(box, scratch, (size_t)sums.stride[0] / 2);
    TRY(read_component(&neighbour, box, &values, 1, error));
    const double *value = scratch;
    for (int64_t z = box.lo[2]; z < box.hi[2]; z++) {
        for (int64_t y = box.lo[1]; y < box.hi[1]; y++) {
            const double across =
                weight_at(&stencils[2], sides[2], z) * weight_at(&stencils[1], sides[1], y);
            double *sum =
                (double *)box_memory_part(sums, (hblock_box){.lo = {box.lo[0], y, z}}).data;
            for (int64_t x = box.lo[0]; x < box.hi[0]; x++) {
                const double weight = across * weight_at(&stencils[0], sides[0], x);
                for (int c = 0; c < read->from->component_count; c++, sum += 2, value++) {
                    sum[0] += isnan(*value) ? 0 : weight * *value;
                    sum[1] += isnan(*value) ? 0 : weight;
                }
            }
        }
    }
    return HBLOCK_OK;
}

static void deliver(const component_read *read, double *sums, box_memory place)
{
    const ptrdiff_t component_bytes = (ptrdiff_t)hblock_type_size(read->type);
    const int components = read->from->component_count;
    const hblock_box box = place.box;
    for (int64_t i = 0, count = hblock_box_volume(box) * components; i < count; i++)
        sums[i] = sums[2 * i + 1] != 0 ? sums[2 * i] / sums[2 * i + 1] : NAN;
    for (int64_t z = box.lo[2]; z < box.hi[2]; z++) {
        for (int64_t y = box.lo[1]; y < box.hi[1]; y++) {
            char *sample = box_memory_part(place, (hblock_box){.lo = {box.lo[0], y, z}}).data;
            for (int64_t x = box.lo[0]; x < box.hi[0];
                 x++, sums += components, sample += place.stride[0])
                store_doubles(read->type, sums, components, sample, component_bytes);
        }
    }
}

hblock_status read_shifted_component(const component_read *read, box_memory place,
                                     hblock_error *error)
{
    const stencil stencils[3] = {stencil_of(read, 0), stencil_of(read, 1), stencil_of(read, 2)};
    const int64_t depth = place.box.hi[2] - place.box.lo[2],
                  area = hblock_box_volume(place.box) / depth;
    const int64_t planes = min64(depth, max64(BATCH_PLANES, BATCH_SAMPLES / area));
    const size_t sample_size = (size_t)read->from->component_count * sizeof(double);
    const size_t bytes = (size_t)(planes * area) * sample_size;
    char *memory = malloc(3 * bytes);
    hblock_status status = memory ? HBLOCK_OK : FAIL_MEMORY(error);
    for (hblock_box part = place.box; status == HBLOCK_OK && part.lo[2] < place.box.hi[2];
         part.lo[2] += planes) {
        part.hi[2] = min64(part.lo[2] + planes, place.box.hi[2]);
        const box_memory sums =
            box_memory_dense(part, memset(memory, 0, 2 * bytes), 2 * sample_size);
        for (int corner = 0; status == HBLOCK_OK && corner < 8; corner++)
            status = add_corner(read, stencils, corner, sums, memory + 2 * bytes, error);
        deliver(read, (double *)sums.data, box_memory_part(place, part));
    }
    free(memory);
    return status;
}

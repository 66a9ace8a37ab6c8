#include "read/component.h"

#include "base/numbers.h"
#include "base/types.h"
#include "read/slicing.h"

#include <math.h>
#include <stdlib.h>

#define BATCH 512
/* A longer list of missing values is searched by halves. */
#define FEW_MISSING 16

static double half_value(unsigned bits)
{
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? (fraction + 1024) * (double)(1 << exponent) * 0x1p-25
                                       : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

static double unpack(const packing *packed, double stored)
{
    const double value = stored < 0 ? stored + packed->wrap : stored;
    bool is_missing = value < packed->least || value > packed->most;
    if (packed->missing_count > FEW_MISSING)
        is_missing |= bsearch(&value, packed->missing, (size_t)packed->missing_count, sizeof value,
                              compare_reals) != NULL;
    else
        for (int i = 0; i < packed->missing_count; i++)
            is_missing |= value == packed->missing[i];
    return is_missing ? NAN : value * packed->scale + packed->offset;
}

/* Most netCDF fields are floats that need only this, in loops that the compiler vectorises. */
#define DEFINE_MASK(name, real)                                                                    \
    static void name(const packing *packed, void *data, int64_t count)                             \
    {                                                                                              \
        __typeof__(real) *values = data;                                                           \
        const real least = (real)packed->least, most = (real)packed->most;                         \
        for (int m = 0; m < max64(packed->missing_count, 1); m++) {                                \
            const real missing = m < packed->missing_count ? (real)packed->missing[m] : (real)NAN; \
            for (int64_t i = 0; i < count; i++)                                                    \
                values[i] = ((values[i] == missing) | (values[i] < least) | (values[i] > most))    \
                                ? (real)NAN                                                        \
                                : values[i];                                                       \
        }                                                                                          \
    }
DEFINE_MASK(mask_floats, float)
DEFINE_MASK(mask_doubles, double)

static void unpack_run(const stored_component *from, const stored_block *block, hblock_type type,
                       char *data, ptrdiff_t stride, int64_t count)
{
    const element_kind element = block->dataset->element;
    const packing *packed = &block->form->packing;
    if (element.type == type && type_is_float(type) && !element.is_half && !from->is_constant &&
        stride == (ptrdiff_t)hblock_type_size(type) && packed->missing_count <= FEW_MISSING &&
        packed->scale == 1 && packed->offset == 0) {
        (type == HBLOCK_FLOAT32 ? mask_floats : mask_doubles)(packed, data, count);
        return;
    }
    double values[BATCH];
    if (!from->is_constant)
        load_doubles(element.is_half ? HBLOCK_UINT16 : element.type, data, stride, count, values);
    const bool is_packed = !packing_is_trivial(packed);
    const double fill = packed->has_default_fill ? default_fill(element.type) : NAN;
    for (int64_t i = 0; i < count; i++) {
        if (from->is_constant)
            values[i] = from->constant;
        if (element.is_half)
            values[i] = half_value((unsigned)values[i]);
        if (is_packed)
            values[i] = unpack(packed, values[i]);
        else if (values[i] == fill)
            values[i] = NAN;
    }
    store_doubles(type, values, count, data, stride);
}

void unpack_values(const stored_component *from, const stored_block *block, hblock_type type,
                   box_memory place, int threads)
{
    const element_kind element = block->dataset->element;
    if (element.type == type && !element.is_half && !from->is_constant &&
        packing_is_trivial(&block->form->packing))
        return;
    const int64_t width = place.box.hi[0] - place.box.lo[0];
    const int64_t height = place.box.hi[1] - place.box.lo[1];
    const int64_t rows = height * (place.box.hi[2] - place.box.lo[2]);
    const ptrdiff_t component_bytes = (ptrdiff_t)hblock_type_size(type);
#pragma omp parallel for num_threads(threads)
    for (int64_t r = 0; r < rows; r++) {
        char *row = place.data + r / height * place.stride[2] + r % height * place.stride[1];
        for (int64_t x = 0; x < width; x += BATCH)
            for (int c = 0; c < from->component_count; c++)
                unpack_run(from, block, type, row + x * place.stride[0] + c * component_bytes,
                           place.stride[0], min64(BATCH, width - x));
    }
}

void unpack_samples(const component_read *read, const stored_block *block, box_memory place)
{
    const slice_scaling *slices = block->form->packing.slices;
    const int threads = read->shared->job.threads;
    if (!slices) {
        unpack_values(read->from, block, read->type, place, threads);
        return;
    }
    for (int d = 0; d < 2; d++) {
        const int a = block->form->axes[d] - 'x';
        if (!slices->pitch[d] || a < 0 || place.box.hi[a] - place.box.lo[a] < 2)
            continue;
        for (hblock_box slice = place.box; slice.lo[a] < place.box.hi[a]; slice.lo[a]++) {
            slice.hi[a] = slice.lo[a] + 1;
            unpack_samples(read, block, box_memory_part(place, slice));
        }
        return;
    }
    const hyperslab_read stored = hyperslab_read_of(&read->field, block, place.box);
    int64_t index = 0;
    for (int d = 0; d < 2; d++)
        index += slices->pitch[d] * stored_index(&stored, d, stored.indices.lo[d]);
    block_form form = *block->form;
    form.packing.scale = slices->scales[index];
    form.packing.offset = slices->offsets[index];
    unpack_values(read->from, &(stored_block){.dataset = block->dataset, .form = &form}, read->type,
                  place, threads);
}

bool shows_default_fill(const stored_block *block, hblock_type type, box_memory place, int threads)
{
    if (!block->form->packing.has_default_fill || type_is_float(type))
        return false;
    const int64_t height = place.box.hi[1] - place.box.lo[1];
    const int64_t rows = height * (place.box.hi[2] - place.box.lo[2]);
    const int64_t components = max64(block->form->components, 1) * block->dataset->element.parts;
    bool is_found = false;
#pragma omp parallel for num_threads(threads) reduction(| : is_found)
    for (int64_t r = 0; r < rows; r++)
        for (int64_t c = 0; c < components; c++)
            is_found |= holds_default_fill(type,
                                           place.data + r / height * place.stride[2] +
                                               r % height * place.stride[1] +
                                               c * (ptrdiff_t)hblock_type_size(type),
                                           place.stride[0], place.box.hi[0] - place.box.lo[0]);
    return is_found;
}

void fill_with(double value, int components, hblock_type type, box_memory place)
{
    const size_t bytes = hblock_type_size(type);
    double pattern;
    store_doubles(type, &value, 1, &pattern, 0);
    strided_copy fill = {
        .axis_count = 4, .axes[3] = {components, 0, (ptrdiff_t)bytes}, .element = bytes};
    for (int a = 0; a < 3; a++)
        fill.axes[2 - a] = (copy_axis){place.box.hi[a] - place.box.lo[a], 0, place.stride[a]};
    if (hblock_box_volume(place.box))
        copy_strided(fill, (const char *)&pattern, place.data);
}

#include "samples.h"

#include "base/types.h"
#include "store/hdf5/h5_type.h"

#include <math.h>
#include <stdlib.h>

double sample_value(const sample *spec, const int64_t at[3])
{
    if (at[2] >= spec->size[2] - spec->unwritten_planes)
        return spec->fill != 0 ? spec->fill : NAN;
    const size_t bytes = hblock_type_size(spec->type);
    return fmod(formula(at, 0, 0), bytes == 1 ? 127 : bytes == 2 ? 32749 : 16777213);
}

static hid_t creation_list(const sample *spec)
{
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (spec->chunk[0])
        H5Pset_chunk(creation, 3, (hsize_t[]){spec->chunk[2], spec->chunk[1], spec->chunk[0]});
    if (spec->compact)
        H5Pset_layout(creation, H5D_COMPACT);
    for (const char *filter = spec->filters; filter && *filter; filter++)
        assert_true((*filter == 's'   ? H5Pset_shuffle(creation)
                     : *filter == 'd' ? H5Pset_deflate(creation, 4)
                     : *filter == 'f' ? H5Pset_fletcher32(creation)
                                      : H5Pset_nbit(creation)) >= 0);
    if (spec->unfiltered_edges)
        H5Pset_chunk_opts(creation, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS);
    if (spec->fill != 0)
        H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &spec->fill);
    if (spec->never_filled)
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    return creation;
}

static void write_values(hid_t dataset, const sample *spec)
{
    const hblock_box box = {
        .hi = {spec->size[0], spec->size[1], spec->size[2] - spec->unwritten_planes}};
    if (hblock_box_volume(box) == 0)
        return;
    double *values = malloc((size_t)hblock_box_volume(box) * sizeof *values), *next = values;
    FOR_EACH_INDEX (at, box)
        *next++ = sample_value(spec, at);
    const hsize_t count[3] = {box.hi[2], box.hi[1], box.hi[0]};
    SCOPED_ID in_memory = H5Screate_simple(3, count, NULL);
    SCOPED_ID in_file = H5Dget_space(dataset);
    H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[3]){0}, NULL, count, NULL);
    assert_true(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, values) >= 0);
    free(values);
}

static void write_file(const char *path, const sample *spec)
{
    SCOPED_ID creation = H5Pcreate(H5P_FILE_CREATE);
    SCOPED_ID access = H5Pcreate(H5P_FILE_ACCESS);
    if (spec->user_block)
        H5Pset_userblock(creation, 512);
    if (spec->latest_format)
        H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST);
    hsize_t shape[3], most[3];
    for (int a = 0; a < 3; a++) {
        shape[2 - a] = (hsize_t)spec->size[a];
        most[2 - a] = spec->unlimited[a] ? H5S_UNLIMITED : shape[2 - a];
    }
    SCOPED_ID file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    SCOPED_ID type = H5Tcopy(h5_native(spec->type));
    H5Tset_order(type, spec->big_endian ? H5T_ORDER_BE : H5T_ORDER_LE);
    SCOPED_ID space = H5Screate_simple(3, shape, most);
    SCOPED_ID storage = creation_list(spec);
    SCOPED_ID dataset = H5Dcreate2(file, "f", type, space, H5P_DEFAULT, storage, H5P_DEFAULT);
    assert_true(dataset >= 0);
    write_values(dataset, spec);
}

void write_sample(const char *path, const sample *spec)
{
    wait_for_all();
    if (my_rank == 0)
        write_file(path, spec);
    wait_for_all();
}

hblock_layout *layout_for(const int64_t size[3])
{
    return make_layout(
        (hblock_layout_spec){.size = {size[0], size[1], size[2]}, .ranks = rank_count});
}

hblock_cost check_sample(const hblock_file *file, const sample *spec, const hblock_layout *layout,
                         const hblock_ghosts *ghosts, hblock_read_options options)
{
    const size_t bytes = hblock_type_size(spec->type);
    void **blocks = poisoned_blocks(layout, ghosts, bytes);
    hblock_cost cost;
    OK(hblock_read(world, file, 0, "f", layout, ghosts, blocks, &options, &cost, &error));
    for (int64_t b = 0; blocks[b]; b++) {
        const hblock_box box = hblock_layout_box(layout, my_rank, b, ghosts);
        const char *next = blocks[b];
        FOR_EACH_INDEX (at, box) {
            int64_t inside[3];
            const double wanted =
                resolve_ghost(at, spec->size, ghosts, inside) ? sample_value(spec, inside) : 0;
            double got;
            load_doubles(spec->type, next, 0, 1, &got);
            REQUIRE(got == wanted || (isnan(got) && isnan(wanted)),
                    "%g, not %g, at %ld %ld %ld (%s)", got, wanted, at[0], at[1], at[2],
                    cost.reason);
            next += bytes;
        }
    }
    free_blocks(blocks);
    return cost;
}

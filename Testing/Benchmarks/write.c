/* bench_write EDGE PATH SMALL_STEPS, on two ranks: the writer against H5Dwrite. Prints JSON. */
#include "timing.h"

#include "store/hdf5/h5.h"
#include "store/paths.h"

#include <linux/magic.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { ROUNDS = 7, SMALL_EDGE = 16 };
/* A file for each step needs no journal. Only SYNCED syncs. */
typedef enum { FILE_PER_STEP, JOURNAL, SYNCED, NFS_WAY, COLLECTIVE_HDF5, WAYS } way;

static bool pretends_nfs;

/* It stands in for the C library's. */
int statfs(const char *path, struct statfs *found)
{
    const int outcome = (int)syscall(SYS_statfs, path, found);
    if (pretends_nfs)
        found->f_type = NFS_SUPER_MAGIC;
    return outcome;
}

static void write_with_hdf5(const char *path, const hblock_field *field, int rank, void *values)
{
    const hblock_box owned = hblock_layout_box(field->layout, rank, 0, NULL);
    const hblock_box held = hblock_layout_box(field->layout, rank, 0, field->ghosts);
    const hblock_box last = hblock_layout_box(field->layout, 1, 0, NULL);
    hsize_t size[3], count[3], in_file[3], room[3], in_memory[3];
    for (int a = 0; a < 3; a++) {
        size[2 - a] = last.hi[a];
        count[2 - a] = owned.hi[a] - owned.lo[a];
        in_file[2 - a] = owned.lo[a];
        room[2 - a] = held.hi[a] - held.lo[a];
        in_memory[2 - a] = owned.lo[a] - held.lo[a];
    }
    SCOPED_ID access = H5Pcreate(H5P_FILE_ACCESS);
    SCOPED_ID creation = H5Pcreate(H5P_DATASET_CREATE);
    SCOPED_ID transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    H5Pset_chunk(creation, 3, count);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    SCOPED_ID file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    SCOPED_ID stored = H5Screate_simple(3, size, NULL);
    SCOPED_ID memory = H5Screate_simple(3, room, NULL);
    SCOPED_ID dataset =
        H5Dcreate2(file, "f", H5T_NATIVE_FLOAT, stored, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, in_file, NULL, count, NULL);
    H5Sselect_hyperslab(memory, H5S_SELECT_SET, in_memory, NULL, count, NULL);
    require(H5Dwrite(dataset, H5T_NATIVE_FLOAT, memory, stored, transfer, values) >= 0);
}

static void write_with_library(const hblock_comm *comm, const char *path, way how, int steps,
                               const hblock_field *field, void *values)
{
    hblock_writer *writer;
    pretends_nfs = how == NFS_WAY;
    require(!hblock_writer_open(comm, path,
                                &(hblock_writer_options){.file_per_step = how == FILE_PER_STEP},
                                &writer, NULL));
    hblock_writer_set_sync(writer, how == SYNCED);
    for (int step = 0; step < steps; step++)
        require(!hblock_writer_begin_step(writer, step, NULL) &&
                !hblock_write_field(writer, field, &values, NULL) &&
                !hblock_writer_end_step(writer, NULL));
    require(!hblock_writer_close(&writer, NULL));
    pretends_nfs = false;
}

static void check_and_remove(const hblock_comm *comm, const char *path, const hblock_field *field,
                             const void *values, size_t bytes)
{
    hblock_file *file;
    void *found = hblock_buffer_create(bytes);
    require(
        !hblock_run_open(comm, &path, 1, NULL, &file, NULL) &&
        !hblock_read(comm, file, 0, "f", field->layout, field->ghosts, &found, NULL, NULL, NULL));
    require(memcmp(found, values, bytes) == 0);
    hblock_buffer_release(found);
    hblock_file_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    require(hblock_comm_rank(comm) > 0 || remove(path) == 0);
}

static void time_writes(const hblock_comm *comm, const char *path, int64_t edge, int64_t radius,
                        int steps)
{
    const hblock_boundary wrap = HBLOCK_BOUNDARY_PERIODIC;
    const hblock_ghosts ghosts = {{radius, radius, radius}, {wrap, wrap, wrap}};
    const int rank = hblock_comm_rank(comm);
    hblock_layout *layout;
    require(!hblock_layout_create(&(hblock_layout_spec){{edge, edge, edge}, .ranks = 2}, &layout,
                                  NULL));
    const hblock_field field = {"f", HBLOCK_FLOAT32, .layout = layout, .ghosts = &ghosts};
    const hblock_box box = hblock_layout_box(layout, rank, 0, &ghosts);
    const size_t bytes = (size_t)hblock_box_volume(box) * sizeof(float);
    float *values = hblock_buffer_create(bytes), *next = values;
    for (int64_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int64_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int64_t x = box.lo[0]; x < box.hi[0]; x++)
                *next++ = (float)(modulo(x, edge) + 7 * modulo(y, edge) + 4099 * modulo(z, edge));
    double seconds[WAYS][ROUNDS] = {0};
    for (int turn = 0; turn < WAYS * ROUNDS; turn++) {
        const way how = (way)(turn % WAYS);
        if (how == COLLECTIVE_HDF5 && steps > 1)
            continue;
        MPI_Barrier(MPI_COMM_WORLD);
        const double started = seconds_now();
        if (how == COLLECTIVE_HDF5)
            write_with_hdf5(path, &field, rank, values);
        else
            write_with_library(comm, path, how, steps, &field, values);
        seconds[how][turn / WAYS] = (seconds_now() - started) / steps;
        MPI_Barrier(MPI_COMM_WORLD);
        for (int step = 0; how == FILE_PER_STEP && step < steps; step++)
            check_and_remove(comm, run_step_file(path, step).text, &field, values, bytes);
        if (how != FILE_PER_STEP)
            check_and_remove(comm, path, &field, values, bytes);
        require(rank > 0 || how != FILE_PER_STEP || remove(run_marker(path).text) == 0);
    }
    double typical[WAYS];
    for (int how = 0; how < WAYS; how++)
        typical[how] = median(seconds[how], ROUNDS);
    if (rank == 0) {
        printf("[%d, %d", (int)edge, (int)radius);
        for (int how = 0; how < WAYS; how++)
            printf(", %g", typical[how]);
        puts("]");
    }
    hblock_buffer_release(values);
    hblock_layout_destroy(&layout);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    hblock_comm *comm = NULL;
    require(argc == 4 && !hblock_comm_create(MPI_COMM_WORLD, &comm, NULL) &&
            hblock_comm_size(comm) == 2);
    for (int64_t radius = 0; radius <= 2; radius += 2)
        time_writes(comm, argv[2], strtol(argv[1], NULL, 10), radius, 1);
    time_writes(comm, argv[2], SMALL_EDGE, 0, (int)strtol(argv[3], NULL, 10));
    hblock_comm_destroy(&comm);
    return MPI_Finalize();
}

/* What a kill or a power cut leaves, at every call that changes a file, and the way taken on NFS.
 */
#include "steps.h"

#include "base/collective.h"
#include "base/numbers.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { EDGE = 4, SECTOR = 512, MOST_BYTES = 1 << 20, MOST_WRECKS = 1000, CUTS_PER_SYNC = 6 };

typedef struct {
    char bytes[MOST_BYTES];
    ssize_t size; /* Negative if there is no file. */
} image;

static enum { NOTHING, KILLS, POWER_CUTS, DRAFTS } watched;
static int ended, writes, syncs;
static bool is_on_nfs;
static image now, on_disk, mixed;
/* This rank's wrecks, with the number of steps that had ended before each. */
static struct wreck_list {
    int count, ended[MOST_WRECKS];
} wrecks;

static void look(image *into)
{
    memset(into->bytes, 0, sizeof into->bytes);
    const int descriptor = open("run.h5", O_RDONLY);
    into->size = descriptor < 0 ? -1 : read(descriptor, into->bytes, sizeof into->bytes);
    assert_true(into->size < MOST_BYTES && (descriptor < 0 || close(descriptor) == 0));
}

static const char *wreck_name(int rank, int number)
{
    static char name[64];
    snprintf(name, sizeof name, "wreck_%d_%d", rank, number);
    return name;
}

static void save(const image *left, const char *path)
{
    FILE *file = left->size < 0 ? NULL : fopen(path, "w");
    assert_true(left->size < 0 ||
                (file && fwrite(left->bytes, 1, (size_t)left->size, file) == (size_t)left->size &&
                 fclose(file) == 0));
}

static void keep_wreck(const image *left)
{
    assert_true(wrecks.count < MOST_WRECKS);
    save(left, wreck_name(my_rank, wrecks.count));
    wrecks.ended[wrecks.count++] = ended;
}

static void before_change(void)
{
    if (watched != KILLS)
        return;
    look(&now);
    if (!wrecks.count || now.size != mixed.size ||
        memcmp(now.bytes, mixed.bytes, MOST_BYTES) != 0 || wrecks.ended[wrecks.count - 1] != ended)
        keep_wreck(&now);
    mixed = now;
}

/* Of what has not been synced, any sectors may have reached the disk, and either size. */
static void cut_power(void)
{
    static unsigned short seed[3] = {1, 2, 3};
    look(&now);
    for (int cut = 0; cut < CUTS_PER_SYNC; cut++) {
        mixed.size = cut % 2 ? now.size : on_disk.size;
        for (size_t at = 0; at < MOST_BYTES; at += SECTOR)
            memcpy(mixed.bytes + at, (cut < 2 || erand48(seed) < 0.3 ? &on_disk : &now)->bytes + at,
                   SECTOR);
        keep_wreck(&mixed);
    }
}

/* These stand in for the C library's. */
ssize_t pwrite(int descriptor, const void *data, size_t size, off_t at)
{
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (watched == DRAFTS)
        assert_true(readlink(link, path, sizeof path - 1) > 0 && strstr(path, ".h5.part"));
    writes++;
    before_change();
    if (watched == KILLS && syscall(SYS_pwrite64, descriptor, data, size / 2, at) > 0)
        before_change(); /* A kill can cut a write short. */
    return syscall(SYS_pwrite64, descriptor, data, size, at);
}

int ftruncate(int descriptor, off_t size)
{
    before_change();
    return (int)syscall(SYS_ftruncate, descriptor, size);
}

int truncate(const char *path, off_t size)
{
    before_change();
    return (int)syscall(SYS_truncate, path, size);
}

int rename(const char *from, const char *to)
{
    before_change();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int fsync(int descriptor)
{
    (void)descriptor;
    syncs++;
    if (watched == POWER_CUTS && my_rank == 0) {
        cut_power();
        on_disk = now;
    }
    return 0;
}

int statfs(const char *path, struct statfs *found)
{
    const int outcome = (int)syscall(SYS_statfs, path, found);
    found->f_type = is_on_nfs ? NFS_SUPER_MAGIC : EXT4_SUPER_MAGIC;
    return outcome;
}

static hblock_writer *open_syncing(const char *path, hblock_writer_options options)
{
    hblock_writer *writer;
    OK(hblock_writer_open(world, path, &options, &writer, &error));
    return writer;
}

static void append(const char *path, int first, int count, hblock_compression compression)
{
    hblock_writer *writer =
        open_syncing(path, (hblock_writer_options){.existing = HBLOCK_EXISTING_APPEND,
                                                   .compression = compression});
    for (int number = first; number < first + count; number++) {
        OK(write_step(writer, number, EDGE));
        ended = number + 1;
    }
    OK(hblock_writer_close(&writer, &error));
}

static int64_t size_of(const char *path)
{
    struct stat found;
    const int64_t size = stat(path, &found) == 0 ? found.st_size : -1;
    wait_for_all();
    return size;
}

/* The step under way may be there too, but then it is whole. */
static int check_wreck(const char *path, int least)
{
    hblock_file *file;
    const int64_t size = size_of(path);
    if (hblock_run_open(world, &path, 1, NULL, &file, &error) != HBLOCK_OK) {
        REQUIRE(least == 0 && (size < 0 || strstr(error.message, "holds nothing")), "%s",
                error.message);
        return 0;
    }
    const int count = hblock_file_step_count(file);
    assert_true(count >= least && count <= least + 1);
    assert_false(warns(file));
    hblock_note note;
    for (int i = 0; hblock_file_note(file, i, &note); i++)
        REQUIRE(!strstr(note.text, "Left out"), "%s", note.text);
    for (int step = 0; step < count; step++)
        if (step == 0 || step >= count - 2)
            check_step_contents(file, step, step, rank_count);
    hblock_file_close(&file);
    assert_int_equal(size_of(path), size);
    return count;
}

/* A closed file ends where its superblock says. */
static void check_plain(const char *path)
{
    int64_t end = 0;
    const int descriptor = open(path, O_RDONLY);
    assert_true(pread(descriptor, &end, sizeof end, 28) > 0 && close(descriptor) == 0);
    assert_int_equal(size_of(path), end);
}

static void check_wrecks(int at_least)
{
    watched = NOTHING;
    struct wreck_list *all = calloc((size_t)rank_count, sizeof *all);
    OK(comm_gather(world, &wrecks, sizeof wrecks, all, &error));
    assert_true(all->count >= at_least);
    /* Rank 0 writes alike on any number of ranks, so all its wrecks are tried only on one. */
    for (int rank = 0; rank < rank_count; rank++)
        for (int i = 0; i < all[rank].count; i += rank == 0 && rank_count > 1 ? 5 : 1) {
            const char *path = wreck_name(rank, i);
            uses_helper = i % 20 == 10;
            const int count = check_wreck(path, all[rank].ended[i]);
            uses_helper = false;
            append(path, count, 1, HBLOCK_COMPRESSION_NONE);
            assert_int_equal(check_wreck(path, count + 1), count + 1);
            check_plain(path);
        }
    uses_helper = true;
    free(all);
    wrecks.count = 0;
    run_once("test -z \"$(find . -name '*.part')\" && rm -f wreck* run*");
}

TEST(a_kill_in_a_new_file)
{
    run_once("rm -f wreck* run*");
    ended = 0;
    watched = KILLS;
    append("run.h5", 0, 1, HBLOCK_COMPRESSION_GZIP);
    check_wrecks(20);
}

/* With the ninth step, HDF5 moves the root's links into a heap and a tree. */
TEST(a_kill_in_a_later_step)
{
    append("run.h5", 0, 8, HBLOCK_COMPRESSION_NONE);
    watched = KILLS;
    append("run.h5", 8, 1, HBLOCK_COMPRESSION_NONE);
    check_wrecks(20);
}

/* Leaves run.h5 with all of the next step's changes, and the journal that takes them back. */
static void die_in_a_commit(int steps)
{
    append("run.h5", 0, steps, HBLOCK_COMPRESSION_NONE);
    watched = KILLS;
    append("run.h5", steps, 1, HBLOCK_COMPRESSION_NONE);
    watched = NOTHING;
    ended = steps;
    for (bool has_journal = my_rank > 0; !has_journal;) {
        assert_true(wrecks.count > 0 && rename(wreck_name(0, --wrecks.count), "run.h5") == 0);
        look(&now);
        has_journal = memcmp(now.bytes + now.size - 8, "HBlkUndo", 8) == 0;
    }
    wrecks.count = 0;
    run_once("rm -f wreck*");
    check_steps("run.h5", 0, steps - 1);
}

TEST(a_kill_in_the_recovery)
{
    die_in_a_commit(10);
    watched = KILLS;
    append("run.h5", 10, 0, HBLOCK_COMPRESSION_NONE);
    check_plain("run.h5");
    check_wrecks(5);
}

TEST(a_power_cut)
{
    die_in_a_commit(9);
    look(&on_disk);
    wait_for_all();
    watched = POWER_CUTS;
    append("run.h5", 9, 1, HBLOCK_COMPRESSION_NONE);
    if (my_rank == 0)
        cut_power();
    check_wrecks(4 * CUTS_PER_SYNC);
}

TEST(every_rank_syncs_unless_told_not_to)
{
    for (int per_step = 0; per_step <= 1; per_step++) {
        hblock_writer *writer =
            open_syncing("run.h5", (hblock_writer_options){.file_per_step = per_step});
        watched = per_step ? DRAFTS : NOTHING; /* No kill can harm a file that is never written. */
        for (int step = 0; step < 2; step++) {
            syncs = 0;
            OK(write_step(writer, step, EDGE));
            assert_int_equal(syncs > 0, step == 0);
            hblock_writer_set_sync(writer, false);
        }
        OK(hblock_writer_close(&writer, &error));
        watched = NOTHING;
        run_once("rm run*");
    }
}

static void check_long_array(const char *path, const int32_t *wanted, int64_t length)
{
    hblock_file *file = open_file(path);
    int32_t *found = calloc((size_t)length, sizeof *found);
    check_step_contents(file, 0, 0, rank_count);
    OK(hblock_read_block(file, 1, "long", my_rank, found, &error));
    assert_memory_equal(found, wanted, (size_t)length * sizeof *found);
    free(found);
    hblock_file_close(&file);
}

/* The machine that serves the disk sees it as its own, so only the last rank is told of NFS. */
TEST(on_nfs_only_rank_0_writes)
{
    is_on_nfs = my_rank == rank_count - 1;
    const int64_t length = my_rank == 1 ? 4 * MIB + 5 : 7;
    int32_t *values = malloc((size_t)length * sizeof *values);
    for (int64_t i = 0; i < length; i++)
        values[i] = (int32_t)(3 * i + my_rank);
    writes = 0;
    hblock_writer *writer = open_syncing("run.h5", (hblock_writer_options){0});
    OK(write_step(writer, 0, EDGE));
    OK(hblock_writer_begin_step(writer, 1, &error));
    OK(hblock_write_local_array(writer, "long", HBLOCK_INT32, values, length, &error));
    OK(hblock_writer_end_step(writer, &error));
    OK(hblock_writer_close(&writer, &error));
    hblock_file *file = open_file("run.h5");
    OK(hblock_convert(world, file, "run_copy.h5", NULL, &error));
    hblock_file_close(&file);
    assert_int_equal(writes > 0, my_rank == 0);
    check_long_array("run.h5", values, length);
    check_long_array("run_copy.h5", values, length);
    free(values);
    run_once("rm run*");
}

RUN_TESTS(cmocka_unit_test(a_kill_in_a_new_file), cmocka_unit_test(a_kill_in_a_later_step),
          cmocka_unit_test(a_kill_in_the_recovery), cmocka_unit_test(a_power_cut),
          cmocka_unit_test(every_rank_syncs_unless_told_not_to),
          cmocka_unit_test(on_nfs_only_rank_0_writes))

#include "support.h"

#include "base/box.h"
#include "base/comm.h"
#include "base/numbers.h"
#include "base/types.h"
#include "mpi_watch.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

hblock_comm *world;
int my_rank, rank_count = 1;
hblock_error error;
bool uses_helper = true;

/* The linker sends the library's calls here. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(posix_spawn) __real_posix_spawn;

int __wrap_posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const words[],
                       char *const settings[])
{
    return uses_helper ? __real_posix_spawn(child, path, actions, attributes, words, settings)
                       : ENOENT;
}
// NOLINTEND(bugprone-reserved-identifier)

void start_ranks(void)
{
#ifdef HBLOCK_WITH_MPI
    MPI_Init(NULL, NULL);
    OK(hblock_comm_create(MPI_COMM_WORLD, &world, &error));
#endif
    my_rank = hblock_comm_rank(world);
    rank_count = hblock_comm_size(world);
}

int stop_ranks(int failures)
{
    hblock_comm_destroy(&world);
#ifdef HBLOCK_WITH_MPI
    require_no_mpi_objects();
    MPI_Finalize();
#endif
    return failures;
}

void wait_for_all(void)
{
    OK(hblock_comm_agree(world, HBLOCK_OK, &error));
}

void skip_program(const char *reason)
{
    fprintf(stderr, "Skipped: %s\n", reason);
    exit(stop_ranks(77));
}

void give_up(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: on rank %d: ", file, line, my_rank);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void check_refusal(hblock_status got, hblock_status wanted, const char *words, const char *file,
                   int line)
{
    if (got != wanted || error.status != wanted || !strstr(error.message, words))
        give_up(file, line, "wanted status %d and \"%s\", got %d and \"%s\"", wanted, words, got,
                got == HBLOCK_OK ? "" : error.message);
    if (comm_require_same(world, hash_text(0, error.message), "", NULL) != HBLOCK_OK)
        give_up(file, line, "the ranks' messages differ: %s", error.message);
}

int64_t draw(int64_t least, int64_t most)
{
    static int64_t draws;
    return least + (int64_t)(hash_number(2026, draws++) % (uint64_t)(most - least + 1));
}

hblock_ghosts draw_ghosts(int64_t most_radius)
{
    hblock_ghosts ghosts;
    for (int a = 0; a < 3; a++) {
        ghosts.radius[a] = draw(0, most_radius);
        ghosts.boundary[a] = (hblock_boundary)draw(HBLOCK_BOUNDARY_NONE, HBLOCK_BOUNDARY_PERIODIC);
    }
    return ghosts;
}

hblock_layout_spec draw_distribution(const int64_t size[3], int ranks, bool may_balance)
{
    hblock_layout_spec spec = {.ranks = ranks, .grid = {1, 1, 1}, .shift = (int)draw(-9, 9)};
    spec.z_fastest_ranks = draw(0, 1);
    for (int factor = 2; ranks > 1; factor++)
        for (; ranks % factor == 0; ranks /= factor)
            spec.grid[draw(0, 2)] *= factor;
    for (int a = 0; a < 3; a++) {
        spec.size[a] = size[a];
        spec.rule[a] = (hblock_rule)draw(may_balance ? HBLOCK_RULE_BALANCED : HBLOCK_RULE_BLOCK,
                                         spec.grid[a] > 1 ? HBLOCK_RULE_CYCLIC : HBLOCK_RULE_NONE);
        if (spec.rule[a] == HBLOCK_RULE_CYCLIC)
            spec.block_size[a] = draw(0, 5);
        if (spec.rule[a] == HBLOCK_RULE_BLOCK && draw(0, 1))
            spec.block_size[a] = ceil_div(size[a], spec.grid[a]) + draw(0, 3);
    }
    return spec;
}

hblock_layout *make_layout(hblock_layout_spec spec)
{
    hblock_layout *layout;
    OK(hblock_layout_create(&spec, &layout, &error));
    return layout;
}

double formula(const int64_t at[3], int component, int64_t step)
{
    return (double)(1 + at[0] + 100 * at[1] + 10000 * at[2] + 1000000 * step) +
           200000.0 * component;
}

bool resolve_ghost(const int64_t at[3], const int64_t size[3], const hblock_ghosts *ghosts,
                   int64_t inside[3])
{
    bool has_value = true;
    for (int a = 0; a < 3; a++) {
        inside[a] = (at[a] % size[a] + size[a]) % size[a];
        if (inside[a] == at[a])
            continue;
        REQUIRE(ghosts && ghosts->boundary[a] != HBLOCK_BOUNDARY_NONE,
                "a ghost lies past the edge");
        has_value = has_value && ghosts->boundary[a] == HBLOCK_BOUNDARY_PERIODIC;
    }
    return has_value;
}

void **poisoned_blocks(const hblock_layout *layout, const hblock_ghosts *ghosts,
                       size_t sample_bytes)
{
    const int64_t count = hblock_layout_block_count(layout, my_rank);
    void **blocks = calloc((size_t)count + 1, sizeof *blocks);
    for (int64_t b = 0; b < count; b++) {
        const size_t bytes =
            sample_bytes * (size_t)hblock_box_volume(hblock_layout_box(layout, my_rank, b, ghosts));
        blocks[b] = memset(malloc(bytes), 0xa5, bytes);
    }
    return blocks;
}

void free_blocks(void **blocks)
{
    for (void **block = blocks; *block; block++)
        free(*block);
    free(blocks);
}

void **formula_blocks(const hblock_field *field, int64_t step)
{
    const int components = (int)max64(field->components, 1);
    const size_t bytes = hblock_type_size(field->type);
    void **blocks = poisoned_blocks(field->layout, field->ghosts, bytes * (size_t)components);
    for (int64_t b = 0; blocks[b]; b++) {
        const box_memory all =
            box_memory_dense(hblock_layout_box(field->layout, my_rank, b, field->ghosts), blocks[b],
                             bytes * (size_t)components);
        const hblock_box owned = hblock_layout_box(field->layout, my_rank, b, NULL);
        FOR_EACH_INDEX (at, owned) {
            char *sample = box_memory_part(all, (hblock_box){.lo = {at[0], at[1], at[2]}}).data;
            for (int c = 0; c < components; c++)
                store_doubles(field->type, &(double){formula(at, c, step)}, 1, sample + c * bytes,
                              0);
        }
    }
    return blocks;
}

void run_once(const char *command)
{
    wait_for_all();
    REQUIRE(my_rank > 0 || system(command) == 0, "%s failed", command); // NOLINT(cert-env33-c)
    wait_for_all();
}

hblock_file *open_with(const char *path, const char *const settings[])
{
    hblock_file *file;
    OK(hblock_run_open(NULL, &path, 1, settings, &file, &error));
    return file;
}

hblock_file *open_file(const char *path)
{
    return open_with(path, NULL);
}

bool warns(const hblock_file *file)
{
    hblock_note note;
    for (int i = 0; hblock_file_note(file, i, &note); i++)
        if (note.is_warning && !strstr(note.text, "The helper program"))
            return true;
    return false;
}

const char *corpus_path(const char *name)
{
    static char path[4096];
    const char *corpus = getenv("CORPUS");
    REQUIRE(corpus, "only a test with 'corpus' in its name may read the corpus");
    snprintf(path, sizeof path, "%s/%s", corpus, name);
    return path;
}

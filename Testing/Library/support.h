/* What all the library's tests share. A failed assertion aborts, which ends every rank. */
#ifndef HBLOCK_TESTING_SUPPORT_H
#define HBLOCK_TESTING_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "front/haloblock_front.h"

/* All ranks; NULL without MPI. */
extern hblock_comm *world;
extern int my_rank, rank_count;
extern hblock_error error;
/* Starting the helper takes longer than scanning a small file, so loops may do without it. */
extern bool uses_helper;

void start_ranks(void);
int stop_ranks(int failures);
void wait_for_all(void);
/* Collective. Ends the program with the status that ctest shows as skipped. */
__attribute__((noreturn)) void skip_program(const char *reason);

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN_TESTS(...)                                                \
    int main(void)                                                    \
    {                                                                 \
        const struct CMUnitTest tests[] = {__VA_ARGS__};              \
        start_ranks();                                                \
        return stop_ranks(cmocka_run_group_tests(tests, NULL, NULL)); \
    }

__attribute__((noreturn, format(printf, 3, 4))) void give_up(const char *file, int line,
                                                             const char *format, ...);
#define REQUIRE(condition, ...) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, __VA_ARGS__))
#define OK(call) REQUIRE((call) == HBLOCK_OK, "%s", error.message)
/* The call fails so, and says the same on all ranks. */
#define REFUSED(call, status, words) check_refusal(call, status, words, __FILE__, __LINE__)
void check_refusal(hblock_status got, hblock_status wanted, const char *words, const char *file,
                   int line);

/* The same sequence on every rank. Both ends are included. */
int64_t draw(int64_t least, int64_t most);
hblock_ghosts draw_ghosts(int64_t most_radius);
/* Any rules, block sizes and shift. Unless `may_balance`, only the rules that darray has. */
hblock_layout_spec draw_distribution(const int64_t size[3], int ranks, bool may_balance);
hblock_layout *make_layout(hblock_layout_spec spec);

#define FOR_EACH_INDEX(at, box)                                                 \
    for (int64_t at[3] = {0, 0, (box).lo[2]}; (at)[2] < (box).hi[2]; (at)[2]++) \
        for ((at)[1] = (box).lo[1]; (at)[1] < (box).hi[1]; (at)[1]++)           \
            for ((at)[0] = (box).lo[0]; (at)[0] < (box).hi[0]; (at)[0]++)

/* The corpus's formula, which gives each sample its own value. */
double formula(const int64_t at[3], int component, int64_t step);
/* Wraps a periodic index. False beyond a zero boundary. */
bool resolve_ghost(const int64_t at[3], const int64_t size[3], const hblock_ghosts *ghosts,
                   int64_t inside[3]);

/* One array for each of this rank's blocks, filled with a pattern that no test expects. */
void **poisoned_blocks(const hblock_layout *layout, const hblock_ghosts *ghosts,
                       size_t sample_bytes);
void free_blocks(void **blocks);
/* Blocks whose owned samples hold the formula, and whose ghosts are poisoned. */
void **formula_blocks(const hblock_field *field, int64_t step);
/* Collective. Rank 0 runs a shell command, which must succeed. */
void run_once(const char *command);
#define LIST_OF(...) ((const char *const[]){__VA_ARGS__, NULL})
/* Each rank opens it alone. */
hblock_file *open_with(const char *path, const char *const settings[]);
hblock_file *open_file(const char *path);
/* Whether it has a warning, but for the one about a missing helper. */
bool warns(const hblock_file *file);
/* For a test with "corpus" in its name. The text lasts until the next call. */
const char *corpus_path(const char *name);

#endif

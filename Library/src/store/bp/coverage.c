#include "store/bp/coverage.h"

#include "base/arena.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The borders of all parts cut what is wanted into cells, each covered wholly or not at all. */
typedef struct {
    int axis_count;
    int64_t *cuts[MAX_AXES];
    int64_t cells[MAX_AXES];
    char *is_covered;
} lattice;

static int ascending(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static int64_t list_cuts(const hyperslab *whole, const hyperslab parts[], size_t count, int d,
                         int64_t cuts[])
{
    for (size_t i = 0; i <= count; i++) {
        cuts[2 * i] = (i < count ? &parts[i] : whole)->lo[d];
        cuts[2 * i + 1] = (i < count ? &parts[i] : whole)->hi[d];
    }
    qsort(cuts, 2 * count + 2, sizeof *cuts, ascending);
    int64_t last = 0;
    for (size_t i = 1; i < 2 * count + 2; i++)
        if (cuts[i] != cuts[last])
            cuts[++last] = cuts[i];
    return last;
}

static void mark(const lattice *all, const hyperslab *part, int d, int64_t outer)
{
    if (d >= min64(all->axis_count, MAX_AXES)) {
        all->is_covered[outer] = true;
        return;
    }
    const int64_t *cuts = all->cuts[d];
    for (const int64_t *cut =
             bsearch(&part->lo[d], cuts, (size_t)all->cells[d], sizeof *cuts, ascending);
         *cut < part->hi[d]; cut++)
        mark(all, part, d + 1, outer * all->cells[d] + (cut - cuts));
}

static hblock_status refuse_gap(const hyperslab_read *wanted, const lattice *all, int64_t cell,
                                hblock_error *error)
{
    char place[24 * MAX_AXES] = "";
    for (int d = 0, used = 0; d < all->axis_count; d++) {
        int64_t along = cell;
        for (int faster = d + 1; faster < all->axis_count; faster++)
            along /= max64(all->cells[faster], 1);
        used += sprintf(place + used, "%s%" PRId64, d ? ", " : "",
                        stored_index(wanted, d, all->cuts[d][along % max64(all->cells[d], 1)]));
    }
    return FAIL(error, HBLOCK_ERROR_FORMAT,
                "no block covers the sample at (%s), as the writer left a gap there. Choose a "
                "Region that was written, or leave this array out",
                place);
}

static hblock_status find_gap(arena *memory, const hyperslab_read *wanted, lattice *all,
                              const hyperslab parts[], size_t count, hblock_error *error)
{
    int64_t cells = 1; /* No more than there are wanted samples. */
    for (int d = 0; d < all->axis_count; d++) {
        if (!(all->cuts[d] = ARENA_NEW(memory, int64_t, 2 * count + 2)))
            return FAIL_MEMORY(error);
        cells *= all->cells[d] = list_cuts(&wanted->indices, parts, count, d, all->cuts[d]);
    }
    if (!(all->is_covered = arena_alloc(memory, (size_t)cells, 1)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        mark(all, &parts[i], 0, 0);
    const char *gap = memchr(all->is_covered, false, (size_t)cells);
    return gap ? refuse_gap(wanted, all, gap - all->is_covered, error) : HBLOCK_OK;
}

hblock_status require_coverage(const hyperslab_read *wanted, int axis_count,
                               const hyperslab parts[], size_t count, hblock_error *error)
{
    arena memory = {0};
    const hblock_status status =
        find_gap(&memory, wanted, &(lattice){.axis_count = axis_count}, parts, count, error);
    arena_free(&memory);
    return status;
}

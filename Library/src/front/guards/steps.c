/* What each step of a guard changes in each block. */
#include "front/guards/guards.h"
#include "front/reader.h"

#include <stdlib.h>

enum { UNSEEN = MARK_DUPLICATE | MARK_HIDDEN_CELL };

static bool lists_points(const hblock_guard_request *request)
{
    return strcmp(request->answers[0], "0") == 0;
}

hblock_guard_needs hblock_guard_step_needs(const hblock_guard_request *request)
{
    const bool is_one_grid = request->is_structured && !request->is_composite;
    switch (request->step) {
    case HBLOCK_GATHER_BOXES:
        return request->is_composite ? HBLOCK_NEEDS_RANKS : HBLOCK_NEEDS_NOTHING;
    case HBLOCK_GATHER_LAYER:
    case HBLOCK_JOIN_ON_LAST:
    case HBLOCK_FILL_SPARE:
    case HBLOCK_SPREAD:
    case HBLOCK_GATHER_SAMPLES:
        return HBLOCK_NEEDS_RANKS;
    case HBLOCK_SPREAD_UNLESS_GRID:
        return is_one_grid ? HBLOCK_NEEDS_NOTHING : HBLOCK_NEEDS_RANKS;
    case HBLOCK_GATHER_SURFACE:
        return request->is_surface || request->is_composite ? HBLOCK_NEEDS_RANKS
                                                            : HBLOCK_NEEDS_NOTHING;
    case HBLOCK_JOIN_FOR_EDGES:
        return strstr(request->answers[0], "FeatureEdges") ? HBLOCK_NEEDS_RANKS
                                                           : HBLOCK_NEEDS_NOTHING;
    case HBLOCK_MARK_SHARED:
        return is_one_grid ? HBLOCK_NEEDS_MARKS : HBLOCK_NEEDS_RANKS;
    case HBLOCK_DROP_SHARED:
        return !is_one_grid && lists_points(request) ? HBLOCK_NEEDS_RANKS : HBLOCK_NEEDS_NOTHING;
    case HBLOCK_CROP_PIECE:
        return is_one_grid ? HBLOCK_NEEDS_MARKS : HBLOCK_NEEDS_NOTHING;
    case HBLOCK_CROP_OUTLINE:
        return strstr(request->answers[0], "Outline") ? HBLOCK_NEEDS_MARKS : HBLOCK_NEEDS_NOTHING;
    case HBLOCK_UNSTRUCTURE:
    case HBLOCK_MERGE:
    case HBLOCK_AS_MULTIBLOCK:
        return request->is_composite ? HBLOCK_NEEDS_MARKS : HBLOCK_NEEDS_NOTHING;
    default:
        return HBLOCK_NEEDS_MARKS;
    }
}

void numbers_of_answer(const char *answer, int64_t numbers[], int count)
{
    char *end = NULL;
    for (int i = 0; i < count && *(answer += strcspn(answer, "-0123456789")); i++, answer = end)
        numbers[i] = strtoll(answer, &end, 10);
}

int hblock_guard_levels(const hblock_guard *rule, const char *answer, int levels_after)
{
    enum { MOST_LEVELS = 1 << 20 };
    int64_t size[3] = {0}, most = 0;
    numbers_of_answer(answer, size, 3);
    for (int a = 0; a < 3; a++) {
        const int64_t span = subset_span_width(answer, a);
        if (rule->reach == HBLOCK_REACH_SAMPLE_RATE && span > 1)
            most = max64(most, span * (1 + ceil_div(levels_after, 2)));
        else if (rule->reach == HBLOCK_REACH_KERNEL && size[a] > 0)
            most = max64(most, size[a] / 2 + levels_after);
        else
            most = max64(most, rule->ghost_levels + levels_after);
    }
    return (int)min64(most, MOST_LEVELS);
}

uint8_t *copy_marks(const hblock_input_block *block, bool on_cells)
{
    const size_t count = (size_t)hblock_box_volume(box_of_block(block, on_cells));
    uint8_t *copy = hblock_buffer_create(count);
    const uint8_t *own = marks_of(block, on_cells);
    return copy && own ? memcpy(copy, own, count) : copy;
}

bool has_any(const hblock_input_block *block, bool on_cells, hblock_box part, int bits)
{
    const box_memory marks =
        box_memory_dense(box_of_block(block, on_cells), (void *)marks_of(block, on_cells), 1);
    int found = 0;
    for (int64_t z = part.lo[2]; marks.data && z < part.hi[2]; z++)
        for (int64_t y = part.lo[1]; !(found & bits) && y < part.hi[1]; y++) {
            const char *row = marks.data + (z - marks.box.lo[2]) * marks.stride[2] +
                              (y - marks.box.lo[1]) * marks.stride[1];
            for (int64_t x = part.lo[0]; x < part.hi[0]; x++)
                found |= row[x - marks.box.lo[0]];
        }
    return found & bits;
}

/* The smallest box that holds the cells with none of those bits. */
static hblock_box cells_without(const hblock_input_block *block, int bits)
{
    const hblock_box all = box_of_block(block, true);
    const uint8_t *row = marks_of(block, true);
    if (!row)
        return all;
    hblock_box owned = {0};
    const int64_t width = all.hi[0] - all.lo[0];
    for (int64_t z = all.lo[2]; z < all.hi[2]; z++)
        for (int64_t y = all.lo[1]; y < all.hi[1]; y++, row += width) {
            int64_t first = 0, end = width;
            while (first < end && row[first] & bits)
                first++;
            while (first < end && row[end - 1] & bits)
                end--;
            const hblock_box own = {{all.lo[0] + first, y, z}, {all.lo[0] + end, y + 1, z + 1}};
            if (first < end)
                owned = hblock_box_volume(owned) ? box_around(owned, own) : own;
        }
    return owned;
}

hblock_box owned_cells(const hblock_input_block *block)
{
    return cells_without(block, MARK_DUPLICATE);
}

/* The points of those cells. With `counts_once`, a plane that the next block has too is left to it.
 * Partitions have no whole extent, but ghosts show where such a block lies. */
static hblock_box points_of(const hblock_input_block *block, hblock_box cells, const int *whole,
                            bool counts_once)
{
    const hblock_box all = box_of_block(block, false);
    hblock_box points = cells;
    for (size_t a = 0; a < 3 && hblock_box_volume(cells); a++) {
        hblock_box above = cells;
        above.lo[a] = above.hi[a]++;
        const bool is_flat = all.hi[a] == all.lo[a] + 1,
                   goes_on = whole ? cells.hi[a] < whole[2 * a + 1]
                                   : above.hi[a] < all.hi[a] &&
                                         !has_any(block, true, above, MARK_REFINED_CELL);
        points.hi[a] += !is_flat && !(counts_once && goes_on);
    }
    return points;
}

static void crop(const hblock_input_block *block, hblock_box cells, const int *whole,
                 bool counts_once, hblock_block_change *change)
{
    const hblock_box points = points_of(block, cells, whole, counts_once);
    change->is_emptied = hblock_box_volume(cells) == 0;
    change->is_cropped = !box_contains(points, box_of_block(block, false));
    change->is_unmarked = !has_any(block, true, cells, ~0) && !has_any(block, false, points, ~0);
    for (size_t a = 0; a < 3; a++) {
        change->extent[2 * a] = (int)points.lo[a];
        change->extent[2 * a + 1] = (int)(points.hi[a] - 1);
    }
}

static bool mark_shared(const hblock_input_block *block, const int *whole,
                        hblock_block_change *change)
{
    const hblock_box all = box_of_block(block, false),
                     counted = points_of(block, owned_cells(block), whole, true);
    uint8_t *marks = change->marks[false] =
        mark_ghosts(all, hblock_box_volume(counted) ? counted : (hblock_box){0});
    const uint8_t *own = marks_of(block, false);
    for (int64_t i = marks && own ? hblock_box_volume(all) : 0; i-- > 0;)
        marks[i] |= own[i];
    return marks && (marks_of(block, true) || (change->marks[true] = copy_marks(block, true)));
}

/* False if memory runs out. */
static bool change_block(const hblock_guard_request *request, const hblock_input_block *block,
                         const int *whole, hblock_block_change *change)
{
    const bool is_grid = block->shape->kind != HBLOCK_OUTPUT_UNSTRUCTURED;
    const hblock_box cells = box_of_block(block, true);
    const hblock_guard_step step = request->step;
    const int bits = step == HBLOCK_REMOVE_GHOSTS ? UNSEEN : MARK_REFINED_CELL;
    uint8_t *marks;
    switch (step) {
    case HBLOCK_CROP:
    case HBLOCK_CROP_PIECE:
    case HBLOCK_CROP_OUTLINE:
    case HBLOCK_CROP_TO_ROWS:
        if (is_grid)
            crop(block, owned_cells(block), whole,
                 step == HBLOCK_CROP_TO_ROWS && lists_points(request), change);
        return true;
    case HBLOCK_MARK_SHARED:
        return !is_grid || mark_shared(block, whole, change);
    case HBLOCK_FIT_TO_SUBSET:
        return !whole || fit_to_subset(request, block, whole, change);
    case HBLOCK_UNSTRUCTURE:
        change->is_unstructured = is_grid;
        return true;
    case HBLOCK_SHOW_WRAPPED:
    case HBLOCK_REMOVE_GHOSTS:
    case HBLOCK_REMOVE_WRAPPED:
        change->is_unmarked = step == HBLOCK_REMOVE_GHOSTS && !is_grid;
        if (is_grid && step == HBLOCK_REMOVE_WRAPPED && has_any(block, true, cells, bits))
            crop(block, cells_without(block, bits), whole, false, change);
        if ((is_grid && step != HBLOCK_SHOW_WRAPPED) || !has_any(block, true, cells, bits))
            return true;
        marks = *(step == HBLOCK_SHOW_WRAPPED ? &change->marks[true] : &change->doomed) =
            copy_marks(block, true);
        for (int64_t i = marks ? hblock_box_volume(cells) : 0; i-- > 0;)
            marks[i] = step == HBLOCK_SHOW_WRAPPED ? marks[i] & ~bits : (marks[i] & bits) != 0;
        return marks != NULL;
    default:
        return true;
    }
}

static bool has_only_ghosts(const hblock_input *input)
{
    for (const hblock_input_block *block = input->blocks;
         block < input->blocks + input->block_count; block++) {
        const uint8_t *marks = marks_of(block, true);
        for (int64_t i = hblock_box_volume(box_of_block(block, true)); i-- > 0;)
            if (!marks || !(marks[i] & UNSEEN))
                return false;
    }
    return true;
}

static hblock_status drop_shared(const hblock_comm *comm, const hblock_input *input,
                                 guard_changes *made, hblock_error *error)
{
    TRY(match_points(comm, input, made, error));
    for (int64_t b = 0; b < input->block_count; b++) {
        uint8_t *marks = made->blocks[b].marks[false];
        made->blocks[b].is_thinned = marks != NULL;
        for (int64_t i = marks ? input->blocks[b].shape->points[0] : 0; i-- > 0;)
            marks[i] = !(marks[i] & MARK_DUPLICATE);
    }
    return HBLOCK_OK;
}

static hblock_status take_step(const hblock_reader *reader, const hblock_comm *comm,
                               const hblock_guard_request *request, guard_changes *made,
                               hblock_error *error)
{
    const hblock_input *input = &request->input;
    /* The reader's whole extent covers all steps, and the ghosts beyond a periodic mesh. */
    const bool is_readers = memcmp(request->whole_extent, reader->contents.whole_extent,
                                   sizeof request->whole_extent) == 0;
    memcpy(made->shown.whole_extent, is_readers ? reader->extent : request->whole_extent,
           sizeof reader->extent);
    const int *whole =
        request->has_whole_extent && !request->is_composite ? made->shown.whole_extent : NULL;
    if (request->step == HBLOCK_FIT_TO_SUBSET && request->is_composite && !reader->is_refined)
        whole = reader->extent; /* Cyclic blocks count their indices alike. */
    made->shown.has_whole_extent = whole && request->step <= HBLOCK_CROP_TO_ROWS;
    made->shown.blocks = made->blocks =
        ARENA_NEW(&made->memory, hblock_block_change, (size_t)input->block_count + 1);
    bool has_memory = made->blocks;
    for (; has_memory && made->block_count < input->block_count; made->block_count++)
        has_memory = change_block(request, &input->blocks[made->block_count], whole,
                                  &made->blocks[made->block_count]);
    if (has_memory && request->step == HBLOCK_MASK_SUMS)
        has_memory =
            (made->shown.expression = masked_expression(&made->memory, request->answers[0]));
    TRY(agree(comm, has_memory ? error_pass_on(input->failure, error) : FAIL_MEMORY(error), error));
    made->shown.is_emptied = request->step == HBLOCK_EMPTY_IF_GHOSTS && has_only_ghosts(input);
    if (request->step == HBLOCK_FIT_TO_SUBSET && !reader->contents.has_whole_extent &&
        request->is_composite && subset_span_width(request->answers[0], 0) > 1) {
        made->shown.is_emptied = true;
        made->shown.warning =
            "With a sample rate, Extract Subset spoils refined or cyclic blocks, or crashes, so it "
            "gets no input. Use the reader's Stride, or a Level and the Distribution Block";
    }
    made->shown.strips_empty = request->step == HBLOCK_STRIP_EMPTY;
    made->shown.unstructures_empty = request->step == HBLOCK_UNSTRUCTURE_EMPTY;

    if (hblock_guard_step_needs(request) != HBLOCK_NEEDS_RANKS)
        return HBLOCK_OK;
    if (request->step == HBLOCK_MARK_SHARED)
        return match_points(comm, input, made, error);
    if (request->step == HBLOCK_DROP_SHARED)
        return drop_shared(comm, input, made, error);
    if (request->step == HBLOCK_JOIN_ON_LAST) {
        join_grid(comm, input, made);
        return HBLOCK_OK;
    }
    /* The other ranks' blocks may be out of reach. */
    if (hblock_comm_size(comm) < reader->output.pieces)
        return HBLOCK_OK;
    if (request->step == HBLOCK_GATHER_SURFACE || request->step == HBLOCK_JOIN_FOR_EDGES)
        return join_surface(comm, request, made, error);
    if (request->step == HBLOCK_GATHER_SAMPLES)
        return gather_samples(comm, input, strcmp(request->answers[0], "1") == 0, made, error);
    if (request->step == HBLOCK_SPREAD || request->step == HBLOCK_SPREAD_UNLESS_GRID)
        return spread_cells(comm, input, made, error);
    if (request->step == HBLOCK_FILL_SPARE)
        return fill_spare(comm, input, made, error);
    if (request->step == HBLOCK_GATHER_BOXES)
        return gather_image(comm, input, -1, 0, made, error);
    enum { XY_PLANE = 5, YZ_PLANE = 6 }; /* As vtkStructuredData numbers them. */
    const long mode = strtol(request->answers[0], NULL, 10);
    return hblock_comm_size(comm) == 1
               ? HBLOCK_OK
               : gather_image(comm, input,
                              mode == XY_PLANE   ? 2
                              : mode == YZ_PLANE ? 0
                                                 : 1,
                              strtol(request->answers[1], NULL, 10), made, error);
}

hblock_status hblock_changes_create(const hblock_reader *reader, const hblock_comm *comm,
                                    const hblock_guard_request *request, hblock_changes **changes,
                                    hblock_error *error)
{
    guard_changes *made = calloc(1, sizeof *made);
    *changes = (hblock_changes *)made;
    hblock_status status = agree(comm, made ? HBLOCK_OK : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK)
        status = take_step(reader, comm, request, made, error);
    if (status != HBLOCK_OK)
        hblock_changes_destroy(changes);
    return status;
}

void hblock_changes_destroy(hblock_changes **changes)
{
    guard_changes *doomed = (guard_changes *)*changes;
    if (!doomed)
        return;
    for (int64_t i = 0; i < doomed->block_count; i++) {
        hblock_buffer_release(doomed->blocks[i].marks[false]);
        hblock_buffer_release(doomed->blocks[i].marks[true]);
        hblock_buffer_release(doomed->blocks[i].doomed);
    }
    for (int i = 0; i < doomed->grid.array_count; i++)
        hblock_buffer_release(doomed->arrays[i].values);
    for (int a = 0; a < 3; a++)
        hblock_buffer_release(doomed->grid.coordinates[a]);
    hblock_buffer_release(doomed->grid.positions);
    arena_free(&doomed->memory);
    free(doomed);
    *changes = NULL;
}

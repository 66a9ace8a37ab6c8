#include "read/refined/refined.h"

#include "read/component.h"

#include <stdlib.h>

/* Small stacked patches are read whole, and those that follow each other in one call. */
#define SMALL_PATCH_BYTES (128 * KIB)
#define JOINED_BYTES (512 * KIB)

static const level_source *source_of(const component_read *read, const patch *from)
{
    const patch_source *patches = read->from->patches;
    return &patches->sources[patches->layout == PATCHES_STACKED ? 0 : from->level];
}

static const node *dataset_of(const component_read *read, const patch *from)
{
    const level_source *source = source_of(read, from);
    return source->datasets ? source->datasets[from->entry] : source->dataset;
}

static hblock_box with_stored_ghosts(const component_read *read, const patch *from)
{
    hblock_box box = from->box;
    for (int a = 0; a < 3; a++) {
        box.lo[a] -= source_of(read, from)->ghosts[a];
        box.hi[a] += source_of(read, from)->ghosts[a];
    }
    return box;
}

static bool is_read_whole(const component_read *read, const portion *part)
{
    const int64_t cells = hblock_box_volume(with_stored_ghosts(read, part->from));
    return read->from->patches->layout == PATCHES_STACKED &&
           cells * (int64_t)hblock_type_size(read->type) <= SMALL_PATCH_BYTES &&
           8 * hblock_box_volume(part->cells.box) >= hblock_box_volume(part->from->box);
}

static int64_t place_in(hblock_box box, const int64_t cell[3], int64_t back)
{
    int64_t place = 0;
    for (int a = 2; a >= 0; a--)
        place = place * (box.hi[a] - box.lo[a]) + cell[a] - back - box.lo[a];
    return place;
}

int64_t portion_bytes(const component_read *read, const portion *part)
{
    const hblock_box stored = with_stored_ghosts(read, part->from), box = part->cells.box;
    const int64_t values = read->from->patches->layout == PATCHES_END_TO_END
                               ? place_in(stored, box.hi, 1) + 1 - place_in(stored, box.lo, 0)
                               : hblock_box_volume(is_read_whole(read, part) ? stored : box);
    return values * (int64_t)hblock_type_size(read->type);
}

static void point_at(const component_read *read, portion *part, char *data)
{
    const hblock_box stored = with_stored_ghosts(read, part->from), box = part->cells.box;
    const bool is_run = read->from->patches->layout == PATCHES_END_TO_END,
               is_whole = is_read_whole(read, part);
    part->cells =
        box_memory_dense(is_run || is_whole ? stored : box, data, hblock_type_size(read->type));
    if (is_whole)
        part->cells = box_memory_part(part->cells, box);
    part->cells.box = box;
}

static hyperslab_read hyperslab_of_portion(const component_read *read, const portion *part)
{
    const patch_source *patches = read->from->patches;
    const level_source *source = source_of(read, part->from);
    const hblock_box stored = with_stored_ghosts(read, part->from),
                     box = is_read_whole(read, part) ? stored : part->cells.box;
    hyperslab_read wanted = {.axis_count = source->dataset->axis_count,
                             .element = element_bytes(dataset_of(read, part->from)->element),
                             .target_count = 1};
    for (int d = 0; d < wanted.axis_count; d++) {
        const int a = patches->layout != PATCHES_END_TO_END ? wanted.axis_count - 1 - d : 3;
        wanted.first[d] = a < 3 ? box.lo[a] - stored.lo[a] : source->start[d];
        wanted.indices.hi[d] = a < 3 ? box.hi[a] - box.lo[a] : 1;
        wanted.step[d] = 1;
    }
    if (patches->layout == PATCHES_STACKED) {
        wanted.first[patches->patch_axis] = part->from->entry;
    } else if (patches->layout == PATCHES_END_TO_END) {
        wanted.first[0] = source->offsets[part->from->entry] +
                          source->components_before * hblock_box_volume(stored) +
                          place_in(stored, box.lo, 0);
        wanted.indices.hi[0] = portion_bytes(read, part) / (int64_t)hblock_type_size(read->type);
    }
    return wanted;
}

static int by_place_in_file(const void *left, const void *right)
{
    const patch *a = (*(portion *const *)left)->from, *b = (*(portion *const *)right)->from;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

typedef struct {
    portion *order[MAX_PORTIONS];
    dataset_read reads[MAX_PORTIONS];
    hyperslab_memory targets[MAX_PORTIONS];
    gap_list gaps[MAX_PORTIONS];
    arena memory;
    size_t count;
} read_list;

static void list_reads(const component_read *read, size_t count, char *scratch, read_list *list)
{
    const portion *last_whole = NULL;
    for (size_t i = 0; i < count; i++) {
        portion *part = list->order[i];
        const int64_t bytes = portion_bytes(read, part);
        const int64_t gap = last_whole && is_read_whole(read, part)
                                ? part->from->entry - last_whole->from->entry
                                : -1;
        last_whole = is_read_whole(read, part) ? part : NULL;
        if (gap == 0) {
            point_at(read, part, scratch - bytes);
            continue;
        }
        if (gap == 1 && scratch - list->targets[list->count - 1].data < JOINED_BYTES) {
            list->reads[list->count - 1].wanted.indices.hi[read->from->patches->patch_axis]++;
        } else {
            list->targets[list->count].data = scratch;
            list->reads[list->count++] =
                (dataset_read){{read->from->blocks.items->file, dataset_of(read, part->from)},
                               hyperslab_of_portion(read, part),
                               NULL};
        }
        point_at(read, part, scratch);
        scratch += bytes;
    }
}

static hblock_status read_listed(const component_read *read, read_list *list, hblock_error *error)
{
    const size_t element = hblock_type_size(read->type);
    for (size_t i = 0; i < list->count; i++) {
        hyperslab_read *wanted = &list->reads[i].wanted, widened = *wanted;
        widened.element = element;
        list->targets[i] =
            hyperslab_memory_dense(&widened, &wanted->indices, list->targets[i].data);
        wanted->targets = &list->targets[i];
        *(wanted->gaps = &list->gaps[i]) = (gap_list){.memory = &list->memory};
    }
    TRY(read_datasets(&read->shared->files, list->reads, list->count, &read->shared->job, error));
    for (size_t i = 0; i < list->count; i++) {
        const hyperslab_read *wanted = &list->reads[i].wanted;
        const stored_block block = {.dataset = list->reads[i].from.dataset,
                                    .form = read->from->blocks.items->form};
        const hblock_box row = {.hi = {hyperslab_volume(wanted, &wanted->indices), 1, 1}};
        unpack_values(read->from, &block, read->type,
                      box_memory_dense(row, list->targets[i].data, element), 1);
        TRY(gaps_fill(wanted, read->type, error));
    }
    return HBLOCK_OK;
}

static hblock_status read_in_place(const component_read *read, portion parts[], size_t count,
                                   char *scratch, hblock_error *error)
{
    for (portion *part = parts; part < parts + count; scratch += portion_bytes(read, part++)) {
        component_read level = *read;
        level.from = source_of(read, part->from)->whole;
        for (int a = 0; a < 3; a++)
            level.field.samples.axes[a] = (axis_sampling){0, 1, part->cells.box.hi[a], 0};
        point_at(read, part, scratch);
        TRY(read_component(&level, part->cells.box, &part->cells, 1, error));
    }
    return HBLOCK_OK;
}

static hblock_status read_stored(const component_read *read, portion parts[], size_t count,
                                 char *scratch, hblock_error *error)
{
    read_list *list = malloc(sizeof *list);
    if (!list)
        return FAIL_MEMORY(error);
    list->count = 0;
    list->memory = (arena){0};
    for (size_t i = 0; i < count; i++)
        list->order[i] = &parts[i];
    qsort(list->order, count, sizeof(portion *), by_place_in_file);
    list_reads(read, count, scratch, list);
    const hblock_status status = read_listed(read, list, error);
    arena_free(&list->memory);
    free(list);
    return status;
}

static hblock_status read_sum(const component_read *read, portion *part, char *sum,
                              hblock_error *error)
{
    TRY(read_stored(read, part, 1, sum, error));
    const hierarchy *levels = read->from->patches->levels;
    const int64_t bytes = portion_bytes(read, part),
                  *entries =
                      levels->addends + (part->from - levels->patches) * levels->addend_count;
    void *values = malloc((size_t)bytes);
    hblock_status status = values ? HBLOCK_OK : FAIL_MEMORY(error);
    patch addend = *part->from;
    portion other = *part;
    other.from = &addend;
    for (int64_t k = 0; status == HBLOCK_OK && k < levels->addend_count; k++) {
        addend.entry = entries[k];
        status = read_stored(read, &other, 1, values, error);
        for (int64_t i = 0;
             status == HBLOCK_OK && i < bytes / (int64_t)hblock_type_size(read->type); i++) {
            if (read->type == HBLOCK_FLOAT32)
                ((float *)sum)[i] += ((const float *)values)[i];
            else
                ((double *)sum)[i] += ((const double *)values)[i];
        }
    }
    free(values);
    return status;
}

hblock_status read_portions(const component_read *read, portion parts[], size_t count,
                            char *scratch, hblock_error *error)
{
    TRY(reading_check(read->shared, read->field.run, read->from->blocks.items, error));
    if (read->from->patches->layout == PATCHES_IN_PLACE)
        return read_in_place(read, parts, count, scratch, error);
    if (!read->from->patches->levels->addend_count)
        return read_stored(read, parts, count, scratch, error);
    for (portion *part = parts; part < parts + count; scratch += portion_bytes(read, part++))
        TRY(read_sum(read, part, scratch, error));
    return HBLOCK_OK;
}

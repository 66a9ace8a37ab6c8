#include "base/memory.h"
#include "front/reader.h"
#include "read/slicing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_LISTED_MESHES 20

static void print_mesh(FILE *text, const hblock_reader *reader, int number, bool is_shown)
{
    const catalog *c = reader->run->catalog;
    const run_mesh *mesh = &c->meshes.items[number];
    fprintf(text, "Grid %s%s: %s", mesh->name, is_shown ? " (shown)" : "",
            mesh->form.is_curved ? "curved"
            : mesh->is_uneven    ? "rectilinear"
                                 : "image");
    const size_t loose = mesh->steps.items->loose_count;
    if (loose)
        fprintf(text, ", %zu blocks of", loose);
    for (int a = 0; !loose && a < 3; a++)
        fprintf(text, "%s%" PRId64, a ? " x " : ", ",
                max64(mesh->steps.items->points[a] - !mesh->has_points, 1));
    fputs(mesh->has_points ? " points" : " cells", text);
    if (mesh->form.level_count > 1)
        fprintf(text, ", from %" PRId64 " blocks on %d levels", mesh->form.block_count,
                mesh->form.level_count);
    name_list names = {0};
    for (size_t i = 0; i < c->fields.count; i++)
        if (c->fields.items[i].mesh == number)
            name_list_add(&names, c->fields.items[i].name);
    fprintf(text, "\n  %s\n", name_list_text(&names));
}

typedef struct {
    const hierarchy *levels;
    hblock_box region;
    double cells;
} cell_count;

static hblock_status count_cells(const stored_block *leaf, void *context)
{
    cell_count *count = context;
    count->cells += (double)hblock_box_volume(
        box_intersect(leaf->box, box_at_scale(count->region, count->levels->scale[0],
                                              count->levels->scale[leaf->level])));
    return HBLOCK_OK;
}

static double samples_in(const selected_mesh *selected, bool on_cells)
{
    const sampling *samples = on_cells ? &selected->cells : &selected->points;
    const hierarchy *levels = selected->whole->levels;
    if (!levels)
        return (double)hblock_box_volume(all_samples(samples));
    cell_count count = {.levels = levels};
    for (seam_walk walk = {&selected->cells, .box = all_samples(&selected->cells)};
         seam_walk_next(&walk);) {
        count.region = stored_box_of(&walk.samples, all_samples(&walk.samples));
        leaves_meeting(levels, count.region, levels->scale[0], count_cells, &count);
    }
    return count.cells;
}

/* In the mesh's last step, which in a run that grows is the largest. Ghosts are not counted. */
static double bytes_needed(const view *chosen, const run_mesh *mesh)
{
    selected_mesh selected;
    if (view_mesh(chosen, chosen->mesh, mesh->steps.items[mesh->steps.count - 1].step, &selected,
                  NULL) != HBLOCK_OK ||
        !selected.whole)
        return 0;
    double sample_size[2] = {mesh->form.is_curved ? 3.0 * sizeof(double) : 0, 0};
    for (size_t i = 0; i < chosen->catalog->fields.count; i++) {
        const run_field *field = &chosen->catalog->fields.items[i];
        if (chosen->is_chosen[i])
            sample_size[field->on_cells] +=
                (double)sample_bytes(&(sampled_field){.at = *field->steps.items});
    }
    return (sample_size[0] > 0 ? sample_size[0] * samples_in(&selected, false) : 0) +
           sample_size[1] * samples_in(&selected, true);
}

static void print_summary(FILE *text, hblock_reader *reader, bool has_view)
{
    const catalog *c = reader->run->catalog;
    const view *chosen = &reader->run->view;
    if (has_view) {
        const run_mesh *mesh = &c->meshes.items[chosen->mesh];
        if (reader->memory_limit == 0)
            reader->memory_limit = memory_limit();
        fprintf(text, "These settings need %s in all. This machine has %s.\n",
                hblock_size_text(bytes_needed(chosen, mesh)).text,
                hblock_size_text(reader->memory_limit).text);
        if (bytes_needed(chosen, mesh) > (double)reader->memory_limit)
            fputs("On one machine, turn all arrays off, and add HaloBlock Slice, Contour or "
                  "Projection.\n",
                  text);
        for (size_t i = 0; i < 3 * mesh->steps.count; i++) {
            int *last = &reader->contents.region_bounds[2 * (i % 3) + 1];
            *last = (int)clamp64(mesh->steps.items[i / 3].points[i % 3] - 1 - !mesh->has_points,
                                 *last, INT32_MAX);
        }
    }
    fprintf(text, "Read as %s.\n%zu step%s", c->dialects, c->steps.count,
            c->steps.count == 1 ? "" : "s");
    if (c->has_time)
        fprintf(text, c->steps.count == 1 ? ", at time %g" : ", from time %g to %g",
                c->steps.items->time, c->steps.items[c->steps.count - 1].time);
    const date_text first = date_text_of(c->steps.items->time, c->units),
                    last = date_text_of(c->steps.items[c->steps.count - 1].time, c->units);
    if (c->has_time && *first.text)
        fprintf(text, c->steps.count == 1 ? " (%s)" : " (%s to %s)", first.text, last.text);
    fputs(".\n", text);
    for (int i = 0; i < (int)c->meshes.count && i < MAX_LISTED_MESHES; i++)
        print_mesh(text, reader, i, has_view && i == chosen->mesh);
    if (c->meshes.count > MAX_LISTED_MESHES)
        fprintf(text, "There are %zu more meshes.\n", c->meshes.count - MAX_LISTED_MESHES);
}

hblock_status summarise(hblock_reader *reader, bool has_view, hblock_error *error)
{
    char *written = NULL;
    size_t length;
    FILE *text = open_memstream(&written, &length);
    if (!text)
        return FAIL_MEMORY(error);
    print_summary(text, reader, has_view);
    const char *kept =
        fclose(text) == 0 ? arena_copy(&reader->contents_memory, written, length) : NULL;
    free(written);
    reader->contents.summary = kept ? kept : "";
    return kept ? HBLOCK_OK : FAIL_MEMORY(error);
}

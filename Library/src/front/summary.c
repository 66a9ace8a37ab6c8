#include "front/summary.h"

#include "base/memory.h"
#include "read/seams.h"
#include "read/slicing.h"
#include "view/view.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_LISTED_MESHES 20

static void print_mesh(FILE *text, const reader_contents *contents, int number)
{
    const catalog *c = contents->file->catalog;
    const run_mesh *mesh = &c->meshes.items[number];
    const bool is_shown =
        contents->failure.status == HBLOCK_OK && number == contents->selection.grid;
    fprintf(text, "Grid %s%s: %s", contents->mesh_choices.items[number + 1],
            is_shown ? " (shown)" : "",
            mesh->form.is_curved ? "curved"
            : mesh->is_uneven    ? "rectilinear"
                                 : "image");
    for (int a = 0; a < 3; a++)
        fprintf(text, "%s%" PRId64, a ? " x " : ", ",
                max64(mesh->steps.items->points[a] - !mesh->has_points, 1));
    fputs(mesh->has_points ? " points" : " cells", text);
    if (mesh->form.level_count > 1)
        fprintf(text, ", from %" PRId64 " blocks on %d levels", mesh->form.block_count,
                mesh->form.level_count);
    name_list names = {0};
    for (size_t i = 0; i < c->fields.count; i++)
        if (c->fields.items[i].mesh == number)
            name_list_add(&names, contents->fields.items[i]);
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
static double bytes_needed(const reader_contents *contents, const run_mesh *mesh)
{
    hblock_selection selection = contents->selection;
    selection.step = mesh->steps.items[mesh->steps.count - 1].step;
    selected_mesh selected;
    if (select_mesh(contents->file, &selection, &selected, NULL) != HBLOCK_OK || !selected.whole)
        return 0;
    double sample_size[2] = {mesh->form.is_curved ? 3.0 * sizeof(double) : 0, 0};
    hblock_array_info field;
    for (int i = 0; i < contents->chosen_count; i++)
        if (hblock_file_array(contents->file, contents->chosen[i], -1, &field))
            sample_size[field.on_cells] += (double)hblock_type_size(field.type) * field.components;
    return (sample_size[0] > 0 ? sample_size[0] * samples_in(&selected, false) : 0) +
           sample_size[1] * samples_in(&selected, true);
}

static void print_summary(FILE *text, reader_contents *contents)
{
    const catalog *c = contents->file->catalog;
    if (contents->failure.status == HBLOCK_OK) {
        const run_mesh *mesh = &c->meshes.items[contents->selection.grid];
        if (contents->memory_limit == 0)
            contents->memory_limit = memory_limit();
        fprintf(text, "These settings need %s in all. This machine has %s.\n",
                hblock_size_text(bytes_needed(contents, mesh)).text,
                hblock_size_text(contents->memory_limit).text);
        for (size_t i = 0; i < 3 * mesh->steps.count; i++) {
            int *last = &contents->shown.region_bounds[2 * (i % 3) + 1];
            *last = (int)clamp64(mesh->steps.items[i / 3].points[i % 3] - 1 - !mesh->has_points,
                                 *last, INT32_MAX);
        }
    }
    fprintf(text, "%zu step%s", c->steps.count, c->steps.count == 1 ? "" : "s");
    if (c->has_time)
        fprintf(text, c->steps.count == 1 ? ", at time %g" : ", from time %g to %g",
                c->steps.items->time, c->steps.items[c->steps.count - 1].time);
    fputs(".\n", text);
    for (size_t i = 0; i < c->meshes.count && i < MAX_LISTED_MESHES; i++)
        print_mesh(text, contents, (int)i);
    if (c->meshes.count > MAX_LISTED_MESHES)
        fprintf(text, "There are %zu more meshes.\n", c->meshes.count - MAX_LISTED_MESHES);
}

void summarise(reader_contents *contents)
{
    free(contents->summary);
    contents->summary = NULL;
    memset(contents->shown.region_bounds, 0, sizeof contents->shown.region_bounds);
    size_t length;
    FILE *text = contents->is_listed ? open_memstream(&contents->summary, &length) : NULL;
    if (!text)
        return;
    print_summary(text, contents);
    fclose(text);
}

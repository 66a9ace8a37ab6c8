/* WRF: the attributes DX and DY are the spacing of the mass points. A staggered axis starts half a
 * cell before them, and a subgrid divides each cell. The geopotential PH + PHB gives the heights.
 * With io_form_history = 102, each rank writes its patch to name_0003. */
#include "catalog/dialects/wrf.h"

#include "base/ascii.h"
#include "catalog/attributes.h"
#include "catalog/curves.h"
#include "catalog/dialect.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/plain_geometry.h"
#include "catalog/staggering.h"
#include "store/paths.h"

#include <stdio.h>

static const char *const axis_names[] = {"west_east", "south_north"};

static bool recognises(const node *root)
{
    return node_child(root, axis_names[0]) && node_child(root, axis_names[1]) &&
           node_attribute(root, "DX");
}

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    for (int a = 0; holder->kind == NODE_DATASET && a < 2; a++) {
        const node *dimension = dimension_of(field, a);
        const char *name = a ? "DY" : "DX",
                   *ending = dimension ? strrchr(dimension->name, '_') : NULL;
        const double spacing = attribute_number_or(b->file->root, name, 0);
        if (!ending || !(spacing > 0))
            continue;
        /* A subgrid has the cells of one row more than there are mass points. */
        const double parts =
            strcmp(ending, "_subgrid") == 0
                ? (double)dimension->shape[0] /
                      (double)(node_child(b->file->root, axis_names[a])->shape[0] + 1)
                : 1;
        learn(found, (meaning){SPACING, a}, name, spacing / parts);
        if (strcmp(ending, "_stag") == 0)
            learn(found, (meaning){ORIGIN, a}, "its stagger", -spacing / 2);
    }
    return HBLOCK_OK;
}

static hblock_status place_heights(builder *b, stored_field *field)
{
    const node *dimension = dimension_of(field, 2);
    if (!dimension || !starts_alike(dimension->name, "bottom_top", strlen("bottom_top")))
        return HBLOCK_OK;
    curve *bent = changed_curve(b, field);
    bool is_whole = node_child(b->file->root, "PH") != NULL;
    bent->height = HEIGHT_GEOPOTENTIAL;
    TRY(cf_take_term(b, field, "PH", bent, TERM_Z, &is_whole));
    TRY(cf_take_term(b, field, "PHB", bent, TERM_BASE, &is_whole));
    if (is_whole)
        field->geometry.curve = bent;
    else if (field->tile.set_size && node_child(b->file->root, "PH"))
        add_note(b, "In patches, z counts the levels of %s until Collocate is turned on",
                 field->key);
    else
        add_note(b, "Left out the true heights, which need PH and PHB. z counts the levels");
    return HBLOCK_OK;
}

static int64_t index_named(const node *root, int axis, const char *ending)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%s", axis ? "SOUTH-NORTH" : "WEST-EAST", ending);
    int64_t index;
    return attribute_indices(node_attribute(root, name), &index, 1) ? index : 0;
}

/* A file that was cropped or joined keeps attributes that no longer fit it. */
bool wrf_read_patch(const node *root, wrf_patch *own)
{
    bool fits = recognises(root), is_part = false;
    for (int a = 0; fits && a < 2; a++) {
        own->first[a] = index_named(root, a, "PATCH_START_UNSTAG") - 1;
        own->count[a] = index_named(root, a, "PATCH_END_UNSTAG") - own->first[a];
        own->whole[a] = index_named(root, a, "GRID_DIMENSION") - 1;
        fits = own->first[a] >= 0 && own->first[a] + own->count[a] <= own->whole[a] &&
               own->count[a] == node_child(root, axis_names[a])->shape[0];
        is_part |= own->count[a] < own->whole[a];
    }
    return fits && is_part;
}

static bool is_tile(const node *root)
{
    return wrf_read_patch(root, &(wrf_patch){0});
}

/* No file says how many patches there are, but together they must fill the domain. */
typedef struct {
    int64_t files;
    double area;
} patch_set;

/* NULL unless the name has a rank. */
static patch_set *set_of(builder *b, const char *path)
{
    file_number rank;
    if (!find_file_number(path, &rank) || rank.length < 4)
        return NULL;
    void **set = slot_in(
        b, &b->terms,
        text_of(b, "patches %.*s %s", (int)rank.start, path, path + rank.start + rank.length));
    return *set = *set ? *set : NEW(b, patch_set, 1);
}

static void count_patches(builder *b)
{
    for (size_t i = 0; i < b->run_files.count; i++) {
        const scanned_file *file = &b->run_files.items[i];
        wrf_patch own;
        patch_set *set = wrf_read_patch(file->root, &own) ? set_of(b, file->path) : NULL;
        if (set) {
            set->files++;
            set->area += (double)own.count[0] * (double)own.count[1];
        }
    }
}

/* All patches but the last have as many faces as cells, so the plain rules cannot tell them. */
static void settle_inner_faces(builder *b, stored_field *field, int axis)
{
    if (!b->settings->collocate) {
        mark_faces(field, axis, 0.5);
        return;
    }
    move_to_centres(field, axis, field->size[axis], 0.5);
    field->centre_scales[axis] = node_child(b->file->root, axis_names[axis]);
    field->geometry.axes[axis].origin += field->geometry.axes[axis].spacing / 2;
}

static hblock_status place_tile(builder *b, stored_field *field)
{
    wrf_patch own;
    const patch_set *set = set_of(b, b->file->path);
    if (!set || !wrf_read_patch(b->file->root, &own))
        return HBLOCK_OK;
    if (!set->files)
        count_patches(b);
    field->tile.set_size = set->files + (set->area < (double)own.whole[0] * (double)own.whole[1]);
    for (int a = 0; a < 2; a++) {
        const node *dimension = dimension_of(field, a);
        axis_geometry *axis = &field->geometry.axes[a];
        if (!dimension || !starts_alike(dimension->name, axis_names[a], strlen(axis_names[a])))
            continue;
        const char *ending = dimension->name + strlen(axis_names[a]);
        if (*ending && strcmp(ending, "_stag") != 0) {
            set_problem(b, field, "patches on %s cannot be joined", dimension->name);
            continue;
        }
        field->tile.first[a] = own.first[a];
        axis->origin += (double)own.first[a] * axis->spacing;
        if (*ending && dimension->shape[0] == own.count[a] && !field->is_auxiliary)
            settle_inner_faces(b, field, a);
    }
    return HBLOCK_OK;
}

const dialect wrf_dialect = {"WRF",
                             .recognises = recognises,
                             .interpret = wrf_interpret,
                             .learn_extents = learn_extents,
                             .place_heights = place_heights,
                             .is_tile = is_tile,
                             .place_tile = place_tile};

/* AMReX plotfiles. */
#include "catalog/dialect.h"

#include "catalog/attributes.h"
#include "catalog/curves.h"
#include "catalog/refined/block_lists.h"
#include "catalog/refined/patches.h"
#include "store/amrex/plotfile.h"

#include <math.h>

/* ERF and REMORA keep how far each node is moved under these names, which end in x, y and z. */
#define DISPLACEMENT "amrexvec_nu_"

typedef struct {
    int axis_count, level_count;
    const double *ends;
    const int64_t *domains;
    field_list fields;
    stored_field *displacement[3];
} layout;

/* Only the driver of plotfiles gives boxes files of their own. */
static bool recognises(const node *root)
{
    const node *box = root;
    for (int depth = 0; box && depth < 3; depth++)
        box = box->children.count ? *box->children.items : NULL;
    return box && box->own_files.count && !box->map && box->raw.is_known &&
           node_attribute(root, PLOTFILE_ENDS);
}

static const void *values_of(const node *holder, const char *name)
{
    const hblock_attribute *found = node_attribute(holder, name);
    return found ? found->values : NULL;
}

static double cells_along(const layout *file, int level, int a)
{
    return (double)(file->domains[6 * level + 3 + a] - file->domains[6 * level + a] + 1);
}

/* A domain's indices need not start at 0. */
static void find_box(const layout *file, const node *group, int level, size_t number, double lo[3],
                     double hi[3])
{
    const int64_t *box = (const int64_t *)values_of(group, PLOTFILE_BOXES) + 6 * number;
    for (int a = 0; a < 3; a++) {
        lo[a] = (double)(box[a] - file->domains[6 * level + a]);
        hi[a] = (double)(box[3 + a] + 1 - file->domains[6 * level + a]);
    }
}

static hblock_status read_hierarchy(builder *b, const layout *file, const node *set,
                                    hierarchy **made)
{
    int64_t count = 0;
    for (int level = 0; level < file->level_count; level++)
        count += (int64_t)set->children.items[level]->children.count;
    TRY(new_hierarchy(b, count, made));
    hierarchy *levels = *made;
    for (int a = 0; a < 3; a++)
        if (!(levels->lacks_axis[a] = a >= file->axis_count))
            TRY(span_axis(b, levels, a, cells_along(file, 0, a), file->ends[a],
                          file->ends[file->axis_count + a]));
    for (int level = 0; level < file->level_count; level++) {
        const node *group = set->children.items[level];
        double ratio[3], lo[3], hi[3];
        for (int a = 0; level > 0 && a < 3; a++)
            ratio[a] = cells_along(file, level, a) / cells_along(file, level - 1, a);
        if (level > 0)
            TRY(add_level(b, levels, ratio));
        for (size_t i = 0; i < group->children.count; i++) {
            find_box(file, group, level, i, lo, hi);
            TRY(add_patch(b, levels, level, (int64_t)i, lo, hi));
        }
    }
    return find_leaves(b, levels);
}

static void add_cells(builder *b, const hierarchy *levels, const node *set, int64_t component,
                      stored_field *field)
{
    level_source *sources = NEW(b, level_source, (size_t)levels->level_count);
    for (int level = 0; level < levels->level_count; level++) {
        const node *group = set->children.items[level];
        const double *extremes = values_of(group, PLOTFILE_EXTREMES);
        level_source *own = &sources[level];
        *own = (level_source){*group->children.items,
                              {component},
                              .datasets = (const node *const *)group->children.items};
        memcpy(own->ghosts, values_of(group, PLOTFILE_GHOSTS), sizeof own->ghosts);
        for (size_t i = 0; extremes && i < 2; i++)
            own->extremes[i] =
                extremes + i * group->children.count * (size_t)own->dataset->shape[0] + component;
    }
    add_patch_component(b, field, (patch_source){levels, PATCHES_APART, 0, sources});
}

static hblock_status add_nodes(builder *b, const layout *file, const node *set, int64_t component,
                               stored_field *field)
{
    placed_blocks blocks = {0};
    for (int level = 0; level < file->level_count; level++) {
        const node *group = set->children.items[level];
        const int64_t *ghosts = values_of(group, PLOTFILE_GHOSTS);
        for (size_t i = 0; i < group->children.count; i++) {
            placed_block *own = APPEND(b, blocks);
            *own = whole_block(b, b->file, group->children.items[i], "izyx");
            own->stored.start[0] = component;
            double lo[3], hi[3];
            find_box(file, group, level, i, lo, hi);
            for (int a = 0; a < 3 && a < file->axis_count; a++) {
                own->stored.start[3 - a] = ghosts[a];
                own->stored.box.hi[a] -= 2 * ghosts[a];
                own->spacing[a] = (file->ends[file->axis_count + a] - file->ends[a]) /
                                  cells_along(file, level, a);
                own->origin[a] = file->ends[a] + lo[a] * own->spacing[a];
            }
        }
    }
    return join_blocks(b, blocks, false, &(origin_kind){ORIGIN_POINT}, field);
}

/* Along how many axes its samples are nodes, or -1 if its levels differ in that. */
static int64_t nodal_axes(const node *set)
{
    const int64_t *first = values_of(*set->children.items, PLOTFILE_NODAL);
    for (size_t i = 0; i < set->children.count; i++)
        if (memcmp(values_of(set->children.items[i], PLOTFILE_NODAL), first, 3 * sizeof *first) !=
            0)
            return -1;
    return first[0] + first[1] + first[2];
}

static hblock_status read_set(builder *b, layout *file, const node *set)
{
    const hblock_texts names = attribute_texts(node_attribute(set, PLOTFILE_NAMES));
    const int64_t nodal = nodal_axes(set);
    hierarchy *levels = NULL;
    if (nodal == 0)
        TRY(read_hierarchy(b, file, set, &levels));
    for (size_t c = 0; c < names.count; c++) {
        const char *name = names.items[c];
        if (nodal != 0 && nodal != file->axis_count) {
            add_warning(b, "Left out %s: its values lie on faces or edges", name);
            continue;
        }
        stored_field *field = new_field(b, text_of(b, "/%s", name));
        field->keeps_whole_key = true;
        if (levels)
            add_cells(b, levels, set, (int64_t)c, field);
        else
            TRY(add_nodes(b, file, set, (int64_t)c, field));
        const size_t stem = strlen(DISPLACEMENT);
        if (!levels && may_curve(b) && strncmp(name, DISPLACEMENT, stem) == 0 &&
            name[stem] >= 'x' && name[stem] < 'x' + file->axis_count)
            file->displacement[name[stem] - 'x'] = field;
        else
            *APPEND(b, file->fields) = field;
    }
    return HBLOCK_OK;
}

static void displace(builder *b, const layout *file, stored_field *field)
{
    for (int a = 0; a < 3; a++) {
        stored_field *moves = file->displacement[a];
        if (moves &&
            memcmp(moves->components.items->patches->levels->size,
                   field->components.items->patches->levels->size, sizeof field->size) != 0) {
            add_warning(b, "Left out the terrain, since it does not cover the domain");
        } else if (moves) {
            curve *bent = changed_curve(b, field);
            bent->is_displacement = true;
            set_term(field, moves, bent, a);
            field->geometry.curve = bent;
        }
    }
}

static hblock_status interpret(builder *b)
{
    const node *root = b->file->root;
    const hblock_attribute *ends = node_attribute(root, PLOTFILE_ENDS),
                           *domains = node_attribute(root, PLOTFILE_DOMAINS);
    layout file = {(int)ends->count / 2, (int)domains->count / 6, ends->values,
                   .domains = domains->values};
    for (size_t i = 0; !b->is_rehearsal && i < root->children.count; i++)
        TRY(read_set(b, &file, root->children.items[i]));
    const double system = attribute_number_or(root, PLOTFILE_SYSTEM, 0);
    for (size_t i = 0; i < file.fields.count; i++) {
        file.fields.items[i]->geometry.system =
            system == 1
                ? system_of(HBLOCK_SYSTEM_CYLINDRICAL, (int[]){0, 2, 1})
                : system_of(system == 2 ? HBLOCK_SYSTEM_SPHERICAL : HBLOCK_SYSTEM_AUTO, NULL);
        displace(b, &file, file.fields.items[i]);
    }
    TRY(add_refined_step(b, file.fields, attribute_number_or(root, PLOTFILE_TIME, NAN),
                         (hblock_attributes){0}));
    b->steps.items->has_number =
        isfinite(b->steps.items->number = attribute_number_or(root, PLOTFILE_STEP, NAN));
    return HBLOCK_OK;
}

const dialect plotfile_dialect = {"", .recognises = recognises, .interpret = interpret};

/* VTKHDF OverlappingAMR. Each level lists its boxes, and its arrays hold them end to end. */
#include "catalog/dialect.h"

#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/refined/patches.h"
#include "catalog/words.h"

#include <math.h>

typedef struct {
    hierarchy *levels;
    const node *groups[MAX_LEVELS];
    const int64_t *offsets[MAX_LEVELS];
    int64_t cells[MAX_LEVELS];
    double first[3]; /* The lowest cell of level 0. */
} layout;

static bool recognises(const node *root)
{
    const char *type = attribute_text(node_attribute(node_child(root, "VTKHDF"), "Type"));
    return type && word_in(word_of(type), "overlappingamr");
}

static hblock_status read_spacing(builder *b, const node *group, double spacing[3])
{
    if (attribute_numbers(node_attribute(group, "Spacing"), spacing, 3) != 3)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "the Spacing of %s is not three numbers",
                    group->path);
    return HBLOCK_OK;
}

static hblock_status read_boxes(builder *b, const node *group, hblock_attribute *ends)
{
    return read_numbers(b, group, "AMRBox", 6 * node_child(group, "AMRBox")->shape[0], ends);
}

/* In 2D, VTK ends a box one cell before it starts. */
static hblock_status span_domain(builder *b, layout *file)
{
    double origin[3] = {0}, spacing[3];
    hblock_attribute ends;
    attribute_numbers(node_attribute(file->groups[0]->parent, "Origin"), origin, 3);
    TRY(read_spacing(b, file->groups[0], spacing));
    TRY(read_boxes(b, file->groups[0], &ends));
    for (int a = 0; a < 3; a++) {
        double lo = INFINITY, hi = -INFINITY;
        for (int64_t i = 2 * a; i < (int64_t)ends.count; i += 6) {
            lo = fmin(lo, number_at(&ends, i));
            hi = fmax(hi, number_at(&ends, i + 1) + 1);
        }
        file->first[a] = lo;
        file->levels->lacks_axis[a] = hi == lo;
        file->levels->geometry.axes[a].origin = origin[a];
        if (hi != lo)
            TRY(span_axis(b, file->levels, a, hi - lo, origin[a] + lo * spacing[a],
                          origin[a] + hi * spacing[a]));
    }
    return HBLOCK_OK;
}

static hblock_status add_boxes(builder *b, layout *file, int level)
{
    hierarchy *levels = file->levels;
    double spacing[3], ratio[3];
    TRY(read_spacing(b, file->groups[level], spacing));
    for (int a = 0; level > 0 && a < 3; a++)
        ratio[a] = levels->lacks_axis[a] ? 1
                                         : levels->geometry.axes[a].spacing /
                                               (double)levels->scale[level - 1][a] / spacing[a];
    if (level > 0)
        TRY(add_level(b, levels, ratio));
    hblock_attribute ends;
    TRY(read_boxes(b, file->groups[level], &ends));
    int64_t *offsets = NEW(b, int64_t, ends.count / 6);
    for (int64_t i = 0; i < (int64_t)ends.count / 6; i++) {
        double lo[3], hi[3];
        for (int a = 0; a < 3; a++) {
            const double first = file->first[a] * (double)levels->scale[level][a];
            lo[a] = levels->lacks_axis[a] ? 0 : number_at(&ends, 6 * i + 2 * a) - first;
            hi[a] = levels->lacks_axis[a] ? 1 : number_at(&ends, 6 * i + 2 * a + 1) + 1 - first;
        }
        TRY(add_patch(b, levels, level, i, lo, hi));
        offsets[i] = file->cells[level];
        file->cells[level] =
            min64(offsets[i] + hblock_box_volume(levels->patches[levels->patch_count - 1].box),
                  MAX_SAMPLES + 1);
    }
    file->offsets[level] = offsets;
    return HBLOCK_OK;
}

/* NULL, after a warning, unless every level has the array in the same form. */
static stored_field *read_array(builder *b, const layout *file, const node *first)
{
    stored_field *field = new_field(b, text_of(b, "/%s", first->name));
    const int64_t components = first->axis_count == 2 ? first->shape[1] : 1;
    for (int64_t c = 0; c < clamp64(components, 1, MAX_COMPONENTS + 1); c++) {
        level_source *sources = NEW(b, level_source, (size_t)file->levels->level_count);
        for (int level = 0; level < file->levels->level_count; level++) {
            const node *own = node_child(node_child(file->groups[level], "CellData"), first->name);
            if (!own || own->kind != NODE_DATASET || own->element.parts != 1 ||
                own->axis_count > 2 || own->shape[0] != file->cells[level] ||
                node_values(own) > MAX_SAMPLES || components < 1 ||
                node_values(own) / own->shape[0] != components) {
                add_warning(b, "Left out %s: level %d does not have it for each cell of its boxes",
                            first->name, level);
                return NULL;
            }
            sources[level] = (level_source){own, {0, c}, .offsets = file->offsets[level]};
        }
        add_patch_component(b, field, (patch_source){file->levels, PATCHES_END_TO_END, 0, sources});
    }
    field->attributes = first->attributes;
    return field;
}

static hblock_status interpret(builder *b)
{
    const node *top = node_child(b->file->root, "VTKHDF");
    if (node_child(top, "Steps"))
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "it is a VTKHDF OverlappingAMR with several steps, which is not supported");
    layout file = {0};
    int count = 0;
    int64_t boxes = 0;
    for (const node *listed;
         count < MAX_LEVELS && (listed = node_find(top, text_of(b, "Level%d/AMRBox", count))) &&
         listed->shape[0] > 0;
         count++) {
        file.groups[count] = listed->parent;
        boxes += min64(listed->shape[0], MAX_SAMPLES);
    }
    TRY(new_hierarchy(b, boxes, &file.levels));
    TRY(span_domain(b, &file));
    for (int level = 0; level < count; level++)
        TRY(add_boxes(b, &file, level));
    TRY(find_leaves(b, file.levels));
    field_list fields = {0};
    const node *cells = node_child(file.groups[0], "CellData"),
               *points = node_child(file.groups[0], "PointData");
    for (size_t i = 0; cells && i < cells->children.count; i++) {
        /* Its marks only say which cells are covered, and the leaves say that. */
        stored_field *field = strcmp(cells->children.items[i]->name, "vtkGhostType")
                                  ? read_array(b, &file, cells->children.items[i])
                                  : NULL;
        if (field)
            *APPEND(b, fields) = field;
    }
    for (size_t i = 0; points && i < points->children.count; i++)
        add_warning(b, "Left out %s: only the cell data of refined meshes is read",
                    points->children.items[i]->name);
    return add_refined_step(b, fields, NAN, (hblock_attributes){0});
}

const dialect vtkhdf_amr_dialect = {"VTKHDF AMR", .recognises = recognises, .interpret = interpret};

/* Carpet, of the Einstein Toolkit. Each block is a dataset, "THORN::name it=0 tl=0 rl=1 c=2", whose
 * origin is its first sample. The ranks may each write a file, name.file_N.h5. */
#include "catalog/dialect.h"

#include "base/box.h"
#include "catalog/attributes.h"
#include "catalog/plain/plain.h"
#include "catalog/refined/block_lists.h"

#include <math.h>

#define PARAMETERS "Parameters and Global Attributes"

static bool recognises(const node *root)
{
    return node_child(root, PARAMETERS) != NULL;
}

static double files_in_set(const node *root)
{
    return attribute_number_or(node_child(root, PARAMETERS), "nioprocs", 1);
}

static bool is_tile(const node *root)
{
    return files_in_set(root) > 1;
}

/* Up to three numbers at the start of a text, which end before one of `ends`. */
static int numbers_in(builder *b, const char *text, const char *ends, double numbers[3])
{
    const char *own = copy_text(b, text, strcspn(text, ends));
    return attribute_numbers(&(hblock_attribute){"", HBLOCK_TEXT, 1, .values = &own}, numbers, 3);
}

static double number_after(builder *b, const node *dataset, const char *label, double absent)
{
    const char *found = strstr(dataset->name, label);
    double numbers[3];
    return found && numbers_in(b, found + strlen(label), " ", numbers) ? numbers[0] : absent;
}

/* Only its file's name says in which plane a slice lies. */
static const char *axes_of(builder *b, const node *dataset)
{
    static const char *const planes[][2] = {{".xy.", "yx"}, {".xz.", "zx"}, {".yz.", "zy"}};
    if (dataset->axis_count == 3)
        return "zyx";
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        if (strstr(strrchr(b->file->path, '/'), planes[i][0]))
            return planes[i][1];
    add_note(b, "Guessed geometry: the file's name does not say in which plane it lies, so it is "
                "shown in x and y");
    return "yx";
}

/* The text `active` has /[first]:[last]/ for each box that is neither ghost nor buffer. */
static bool next_active_box(builder *b, const char **text, const placed_block *block,
                            hblock_box *box)
{
    const node *dataset = block->stored.dataset;
    const int count = dataset->axis_count;
    const char *start = strstr(*text, "]/["), *middle = start ? strstr(start, "]:[") : NULL;
    double first[3], last[3], zero[3];
    if (!middle || numbers_in(b, start + 3, "]", first) != count ||
        numbers_in(b, middle + 3, "]", last) != count ||
        attribute_numbers(node_attribute(dataset, "iorigin"), zero, 3) != count)
        return false;
    *text = middle + strcspn(middle, ")");
    *box = block->stored.box;
    for (int i = 0; i < count; i++) {
        const int a = block->stored.form->axes[count - 1 - i] - 'x';
        const double size = (double)box->hi[a];
        box->lo[a] = (int64_t)fmin(fmax(first[i] - zero[i], 0), size);
        box->hi[a] = (int64_t)fmin(fmax(last[i] + 1 - zero[i], (double)box->lo[a]), size);
    }
    return true;
}

static void list_active(builder *b, block_series *series, placed_block block)
{
    const node *dataset = block.stored.dataset;
    const char *thorn_end = strstr(dataset->name, "::"),
               *name = thorn_end ? thorn_end + 2 : dataset->name,
               *active = attribute_text(node_attribute(dataset, "active")), *rest = active;
    const char *key = text_of(b, "/%.*s/%.*s", thorn_end ? (int)(thorn_end - dataset->name) : 0,
                              dataset->name, (int)strcspn(name, " "), name);
    const double time = attribute_number_or(dataset, "time", NAN),
                 number = number_after(b, dataset, " it=", NAN);
    for (hblock_box box; rest && next_active_box(b, &rest, &block, &box);) {
        placed_block part = block;
        part.stored = part_of_block(block.stored, box);
        memset(part.ghosts, 0, sizeof part.ghosts);
        if (hblock_box_volume(box))
            list_block(b, series, key, time, number, ORIGIN_SAMPLE, part);
    }
    if (rest == active && !(active && strstr(active, "{}")))
        list_block(b, series, key, time, number, ORIGIN_SAMPLE, block);
}

static void list_dataset(builder *b, block_series *series, const scanned_file *file,
                         const node *dataset)
{
    const int count = dataset->axis_count;
    double origin[3] = {0}, spacing[3] = {0};
    int64_t ghosts[3] = {0};
    if (number_after(b, dataset, " tl=", 0) != 0) {
        add_note(b, "Only the current time level, tl=0, is shown");
    } else if (number_after(b, dataset, " m=", 0) != 0) {
        add_warning(b, "Left out the maps after m=0: they have coordinates of their own");
    } else if (why_no_field(b, dataset) || count > 3 || dataset->element.parts != 1 ||
               !read_block_place(dataset, count, origin, spacing)) {
        leave_out_of_blocks(b, dataset);
    } else {
        const char *axes = axes_of(b, dataset);
        placed_block block = whole_block(b, file, dataset, axes);
        if (!attribute_indices(node_attribute(dataset, "cctk_nghostzones"), ghosts, count))
            memset(ghosts, 0, sizeof ghosts);
        for (int i = 0; i < count; i++) {
            const int a = axes[count - 1 - i] - 'x';
            block.origin[a] = origin[i];
            block.spacing[a] = spacing[i];
            block.ghosts[a] = ghosts[i];
        }
        list_active(b, series, block);
    }
}

static void list_file(builder *b, block_series *series, const scanned_file *file)
{
    for (size_t i = 0; i < file->root->children.count; i++)
        if (file->root->children.items[i]->kind != NODE_GROUP)
            list_dataset(b, series, file, file->root->children.items[i]);
}

/* Carpet's other arrays have no place in space. */
static bool has_grid_function(const node *root)
{
    for (size_t i = 0; i < root->children.count; i++)
        if (node_attribute(root->children.items[i], "delta"))
            return true;
    return false;
}

/* The levels need the blocks of all files of a set, so the first of them takes the others. */
static hblock_status interpret(builder *b)
{
    const scanned_file *own = b->file;
    const bool has_set = is_tile(own->root) && strstr(strrchr(own->path, '/'), ".file_");
    if (!has_set && !has_grid_function(own->root))
        return plain_interpret(b);
    block_series series = {0};
    list_file(b, &series, own);
    int found = 1;
    for (size_t f = 0; has_set && f < b->run_files.count; f++) {
        const scanned_file *other = &b->run_files.items[f];
        if (!other->root || other->root == own->root || !is_tile(other->root) ||
            !differ_in_file_number(own->path, other->path))
            continue;
        mark_used(b, other->root);
        list_file(b, &series, other);
        found++;
    }
    if (has_set && found < files_in_set(own->root))
        add_warning(b, "Only %d of the %g files of %s are there, so some blocks are missing", found,
                    files_in_set(own->root), own->path);
    return b->is_rehearsal ? HBLOCK_OK : add_block_steps(b, &series);
}

const dialect carpet_dialect = {"Carpet", .recognises = recognises, .interpret = interpret,
                                .is_tile = is_tile};

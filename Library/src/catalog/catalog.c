#include "catalog/catalog.h"

#include "base/numbers.h"
#include "catalog/assembly/assemble.h"
#include "catalog/dialects/table.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/plain.h"
#include "catalog/store_steps.h"
#include "catalog/words.h"

#include <math.h>
#include <stdlib.h>

#define LISTED_CONTENTS 12

bool file_has_one_tree(const node *first_tree)
{
    const dialect *found = dialect_of(first_tree);
    return found->has_one_tree && found->has_one_tree(first_tree);
}

static hblock_status interpret(builder *b)
{
    b->dialect = dialect_of(b->file->root);
    return (b->dialect->interpret ? b->dialect->interpret : plain_interpret)(b);
}

static void list_contents(builder *b, const node *object, const char **list, int *count)
{
    for (size_t i = 0; i < object->children.count; i++)
        list_contents(b, object->children.items[i], list, count);
    if (object->children.count || !object->parent || ++*count > LISTED_CONTENTS)
        return;
    const char *what = object->kind == NODE_GROUP            ? "(an empty group)"
                       : object->kind == NODE_UNREADABLE     ? text_of(b, "(%s)", object->problem)
                       : object->element.type == HBLOCK_TEXT ? "(text)"
                       : object->axis_count == 0             ? "(one value)"
                       : node_values(object) > MAX_SAMPLES
                           ? text_of(b, "(%s)", why_no_field(b, object))
                           : shape_text(b, object);
    *list = text_of(b, "%s%s%s %s", *list, *count > 1 ? ", " : "", object->path, what);
}

static hblock_status refuse_fieldless(builder *b, const scanned_file *file)
{
    if (b->ambiguity)
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT, "%s: %s", file->path, b->ambiguity);
    const char *list = "", *cause = "";
    int count = 0;
    list_contents(b, file->root, &list, &count);
    if (count > LISTED_CONTENTS)
        list = text_of(b, "%s and %d more", list, count - LISTED_CONTENTS);
    for (size_t i = 0; !*cause && i < b->catalog->notes.count; i++)
        if (b->catalog->notes.items[i].is_warning)
            cause = text_of(b, " %s.", b->catalog->notes.items[i].text);
    return FAIL(b->error, HBLOCK_ERROR_FORMAT, "%s: there is no field in the file.%s It holds %s",
                file->path, cause, count ? list : "nothing");
}

static hblock_status take_options(builder *b, const char *path)
{
    const hblock_file_options *user = b->options;
    const word order = word_of(user->axis_order ? user->axis_order : "");
    if (user->axis_order && user->axis_order[0] && !axes_are_valid(order.text))
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT,
                    "%s: AxisOrder is %s; it takes the letters x, y, z, c and t, each at most once",
                    path, user->axis_order);
    memcpy(b->axis_order, order.text, MAX_DATASET_AXES);
    const double scale = fabs(b->run_options->vertical_scale);
    if (scale != 0 && !(scale >= 1e-30 && scale <= 1e30))
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT,
                    "%s: VerticalScale is %g; its size must be from 1e-30 to 1e30", path,
                    b->run_options->vertical_scale);
    if (user->stored_ghosts[0] < 0 || user->stored_ghosts[1] < 0 || user->stored_ghosts[2] < 0)
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT, "%s: StoredGhostLayers is negative", path);
    return HBLOCK_OK;
}

static hblock_status build(builder *b, const scanned_file files[], size_t file_count)
{
    TRY(take_options(b, files->path));
    step_list *lists = NEW(b, step_list, file_count);
    size_t list_count = 0, steps = 0;
    for (size_t f = 0; f < file_count; f++) {
        if (!files[f].root) {
            add_warning(b, "Left out %s", files[f].problem);
            continue;
        }
        b->file = &files[f];
        hblock_status status = interpret_store_steps(b, interpret);
        open_files_close(&b->files);
        if (status == HBLOCK_OK && (steps += b->steps.count) > MAX_STEPS)
            status = FAIL(b->error, HBLOCK_ERROR_FORMAT,
                          "there are more steps than the limit of %d", MAX_STEPS);
        if (status != HBLOCK_OK) {
            error_name_file(b->error, b->file->path);
            return status;
        }
        if (b->steps.count)
            lists[list_count++] = b->steps;
    }
    if (!b->file)
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT, "no file could be scanned");
    const bool needs_field = !b->options->fields_optional || list_count == 0;
    if (b->field_step_count || !needs_field) {
        order_steps(b, lists, list_count);
        gather_fields(b);
    }
    if (b->catalog->fields.count == 0 && (needs_field || b->ambiguity))
        return refuse_fieldless(b, b->file);
    form_meshes(b);
    if (b->axis_order[0] && !b->axis_order_was_used)
        add_warning(b, "AxisOrder %s was not used: no plain dataset has that many axes",
                    b->axis_order);
    if (b->run_options->extra_index && !b->extra_index_was_used)
        add_warning(
            b, "ExtraIndex was not used: no field has an axis beside space, time and components");
    if (b->notes_dropped)
        *APPEND(b, b->catalog->notes) = (hblock_note){
            text_of(b, "There are %lld more notes", (long long)b->notes_dropped), false};
    return HBLOCK_OK;
}

/* This is a function of its own, so that the jump leaves none of the caller's variables in doubt.
 */
__attribute__((noinline)) static hblock_status
unless_abandoned(hblock_status (*work)(builder *, const scanned_file[], size_t), builder *b,
                 const scanned_file files[], size_t file_count)
{
    if (setjmp(b->abandon))
        return FAIL_MEMORY(b->error);
    return work(b, files, file_count);
}

static builder builder_for(catalog *c, const hblock_run_options *options, hblock_error *error)
{
    return (builder){.catalog = c,
                     .memory = &c->memory,
                     .options = &options->file,
                     .run_options = options,
                     .error = error};
}

hblock_status catalog_create(const scanned_file files[], size_t file_count,
                             const hblock_run_options *options, catalog **made, hblock_error *error)
{
    catalog *c = *made = calloc(1, sizeof *c);
    if (!c)
        return FAIL_MEMORY(error);
    builder b = builder_for(c, options, error);
    const hblock_status status = unless_abandoned(build, &b, files, file_count);
    open_files_close(&b.files);
    if (status != HBLOCK_OK)
        catalog_destroy(made);
    return status;
}

static hblock_status rehearse(builder *b, const scanned_file files[], size_t file_count)
{
    (void)file_count;
    TRY(take_options(b, files->path));
    b->file = files;
    return interpret_store_steps(b, interpret);
}

void catalog_rehearse(const scanned_file *file, store **opened, const hblock_run_options *options)
{
    catalog draft = {0};
    builder b = builder_for(&draft, options, &(hblock_error){0});
    open_files_adopt(&b.files, file, opened);
    unless_abandoned(rehearse, &b, file, 1);
    open_files_close(&b.files);
    arena_free(&draft.memory);
}

void catalog_destroy(catalog **doomed)
{
    if (*doomed)
        arena_free(&(*doomed)->memory);
    free(*doomed);
    *doomed = NULL;
}

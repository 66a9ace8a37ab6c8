#include "catalog/catalog.h"

#include "base/numbers.h"
#include "catalog/assembly/assemble.h"
#include "catalog/dialect.h"
#include "catalog/lists.h"
#include "catalog/plain/axes.h"
#include "catalog/plain/plain.h"
#include "catalog/words.h"
#include "store/datasets.h"
#include "store/links.h"

#include <stdio.h>
#include <stdlib.h>

#define LISTED_CONTENTS 12

bool file_has_one_tree(const node *first_tree)
{
    const dialect *found = dialect_of(first_tree);
    return found->has_one_tree && found->has_one_tree(first_tree);
}

bool file_is_tile(const scanned_file *file)
{
    const dialect *found = dialect_of(file->root);
    return found->is_tile && found->is_tile(file->root);
}

static void name_dialect(builder *b)
{
    const char *container = b->file->driver->name, *own = b->dialect->name,
               *known = b->catalog->dialects;
    char name[100];
    snprintf(name, sizeof name,
             !own                     ? "%splain %s"
             : !*own                  ? "%s%s"
             : strcmp(own, container) ? "%s in %s"
                                      : "%s",
             own ? own : "", container);
    if (!known || !strstr(known, name))
        b->catalog->dialects = text_of(b, "%s%s%s", known ? known : "", known ? ", " : "", name);
}

static hblock_status interpret(builder *b)
{
    b->dialect = dialect_of(b->file->root);
    name_dialect(b);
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
    if (strcmp(file->driver->name, XDMF_NAME) == 0)
        list = "no grid whose values can be read", count = 1;
    else
        list_contents(b, file->root, &list, &count);
    if (count > LISTED_CONTENTS)
        list = text_of(b, "%s and %d more", list, count - LISTED_CONTENTS);
    for (size_t i = 0; !*cause && i < b->catalog->notes.count; i++)
        if (b->catalog->notes.items[i].is_warning)
            cause = text_of(b, " %s.", b->catalog->notes.items[i].text);
    return FAIL(b->error, HBLOCK_ERROR_FORMAT, "%s: there is no field in the file.%s It holds %s",
                file->path, cause, count ? list : "nothing");
}

static hblock_status take_axis_order(builder *b, const char *path)
{
    const char *given = text_at(b->settings->axis_order, 0);
    const word order = word_of(given);
    if (*given && !axes_are_valid(order.text))
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT,
                    "%s: AxisOrder is %s; it takes the letters x, y, z, c and t, each at most once",
                    path, given);
    memcpy(b->axis_order, order.text, MAX_DATASET_AXES);
    return HBLOCK_OK;
}

static bool has_fields(step_list steps)
{
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i].fields.count)
            return true;
    return false;
}

/* A file beside a tile may have a name like its own, and yet be no tile. */
static bool is_part_of_run(const scanned_file *file)
{
    return file->role == FILE_NAMED ||
           (file->role == FILE_SIBLING && (!file->root || file_is_tile(file)));
}

static hblock_status interpret_file(builder *b, const scanned_file *file)
{
    b->file = file;
    const hblock_status status = interpret_store_steps(b, interpret);
    b->file = file;
    open_files_close(&b->files);
    if (status != HBLOCK_OK)
        error_name_file(b->error, file->path);
    return status;
}

/* One bad file, such as the one being written, does not cost the user the rest of a series. */
static hblock_status interpret_files(builder *b, const scanned_file files[], size_t file_count,
                                     file_list *lists)
{
    hblock_status last_failure = HBLOCK_OK;
    size_t steps = 0;
    for (const scanned_file *file = files; file < files + file_count; file++) {
        if (!is_part_of_run(file) || is_used(b, file->root)) /* Another file may have taken it. */
            continue;
        const hblock_status status = file->root ? interpret_file(b, file) : HBLOCK_OK;
        if (status != HBLOCK_OK &&
            ((status != HBLOCK_ERROR_FORMAT && status != HBLOCK_ERROR_FILE) ||
             b->field_step_count > MAX_FIELD_STEPS))
            return status;
        if (!file->root || status != HBLOCK_OK)
            add_warning(b, "Left out %s", file->root ? b->error->message : file->problem);
        else if ((steps += b->steps.count) > MAX_STEPS)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                        "%s: there are more steps than the limit of %d", file->path, MAX_STEPS);
        else
            *APPEND(b, *lists) = b->steps.count ? b->steps : (step_list){.items = add_step(b)};
        last_failure = status != HBLOCK_OK ? status : last_failure;
    }
    if (!b->file)
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT, "no file could be scanned");
    return lists->count ? HBLOCK_OK : last_failure;
}

/* A file that a simulation has only begun would spoil the times of the others. */
static void drop_empty_files(builder *b, file_list *lists)
{
    bool any_has_fields = false;
    for (size_t f = 0; f < lists->count; f++)
        any_has_fields |= has_fields(lists->items[f]);
    size_t kept = 0;
    for (size_t f = 0; f < lists->count; f++) {
        const step_list file = lists->items[f];
        const bool has_values = b->settings->fields_optional && file.count &&
                                (file.items->has_time || file.items->locals.count);
        if (file.count && (!any_has_fields || has_fields(file) || has_values))
            lists->items[kept++] = file;
        else if (any_has_fields && !file.items->is_idle)
            add_warning(b, "Left out %s: it holds no field", file.items->file->path);
    }
    lists->count = kept;
}

static void tell_of_scans(builder *b, const scanned_file files[], size_t file_count)
{
    for (const scanned_file *file = files; file < files + file_count; file++) {
        if (file->lacked_helper)
            add_warning(b,
                        "The helper program %s is missing or cannot be started, so a damaged file "
                        "could end this process; install HaloBlock again",
                        file->driver->helper);
        if (file->root && file->root->linked_folders)
            add_note(b, "Links were followed to HDF5 files in %s", file->root->linked_folders);
    }
}

static hblock_status build(builder *b, const scanned_file files[], size_t file_count)
{
    TRY(take_axis_order(b, files->path));
    b->catalog->skips_scaling = !b->settings->apply_scaling;
    b->run_files.items = files;
    b->run_files.count = file_count;
    for (size_t f = 0; f < file_count; f++)
        *slot_in(b, &b->files_by_path, files[f].path) = (void *)&files[f];
    file_list lists = {0}, lasting = {0};
    TRY(interpret_files(b, files, file_count, &lists));
    drop_empty_files(b, &lists);
    const bool needs_field = !b->settings->fields_optional || lists.count == 0;
    if (lists.count && (b->field_step_count || !needs_field)) {
        settle_times(b, &lists, &lasting);
        merge_steps(b, lists, lasting);
        gather_fields(b);
    }
    for (size_t i = 0; !b->ambiguity && i < b->catalog->notes.count; i++)
        if (strstr(b->catalog->notes.items[i].text, DATA_FOLDERS_ADVICE))
            b->ambiguity = b->catalog->notes.items[i].text; /* So File > Open offers the file. */
    if (b->catalog->fields.count == 0 && (needs_field || b->ambiguity))
        return refuse_fieldless(b, b->file);
    choose_levels(b);
    settle_nemo_points(b);
    form_meshes(b);
    TRY(join_vectors(b));
    TRY(settle_masks(b));
    TRY(settle_forms(b));
    tell_of_scans(b, files, file_count);
    if (files->sidecar)
        add_note(b,
                 "The sidecar %s lies beside this file. Open that instead if the geometry or the "
                 "time is missing here",
                 files->sidecar);
    if (b->axis_order[0] && !b->axis_order_was_used)
        add_warning(b, "AxisOrder %s was not used: no plain dataset has that many axes",
                    b->axis_order);
    if (b->settings->extra_index && !b->extra_index_was_used)
        add_warning(
            b, "ExtraIndex was not used: no field has an axis beside space, time and components");
    finish_notes(b);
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

static builder builder_for(catalog *c, const run_settings *settings, hblock_error *error)
{
    return (builder){.catalog = c, .memory = &c->memory, .settings = settings, .error = error};
}

hblock_status catalog_create(const scanned_file files[], size_t file_count,
                             const run_settings *settings, catalog **made, hblock_error *error)
{
    catalog *c = *made = calloc(1, sizeof *c);
    if (!c)
        return FAIL_MEMORY(error);
    hblock_error unasked; /* The message of a file that is left out becomes a warning. */
    builder b = builder_for(c, settings, error ? error : &unasked);
    const hblock_status status = unless_abandoned(build, &b, files, file_count);
    open_files_close(&b.files);
    if (status != HBLOCK_OK)
        catalog_destroy(made);
    return status;
}

static hblock_status rehearse(builder *b, const scanned_file files[], size_t file_count)
{
    (void)file_count;
    if (strcmp(files->driver->name, XDMF_NAME) == 0) /* Its lists are in other files. */
        return HBLOCK_OK;
    TRY(take_axis_order(b, files->path));
    b->file = files;
    return interpret_store_steps(b, interpret);
}

/* Interprets one file and drops the result, so that the file remembers the values which a catalog
 * will need. A failure is left for catalog_create to find. */
static void remember_for_catalog(const scanned_file *file, store **opened,
                                 const run_settings *settings)
{
    catalog draft = {0};
    builder b = builder_for(&draft, settings, &(hblock_error){0});
    b.is_rehearsal = true;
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

static void remember_lists(const scanned_file *file, store **opened, hblock_texts paths)
{
    open_files files = {0};
    open_files_adopt(&files, file, opened);
    arena keys = {0};
    for (size_t i = 0; i < paths.count; i++) {
        const node *dataset = node_find(file->root, paths.items[i]);
        const bool is_list =
            dataset && dataset->kind == NODE_DATASET && node_values(dataset) <= MAX_LIST_LENGTH;
        const char *key = is_list ? values_key(&keys, dataset, WHOLE_DATASET) : NULL;
        hblock_attribute values;
        if (key && !recall_values(file->results, key) &&
            read_whole_dataset(&files, (stored_dataset){file, dataset}, &file->results->memory,
                               &values, &(hblock_error){0}) == HBLOCK_OK)
            remember_values(file->results, key, values);
    }
    arena_free(&keys);
    open_files_close(&files);
}

hblock_status catalog_scan(scanned_file *file, trial *trials, bool reads_ahead, hblock_error *error)
{
    store *opened = NULL;
    hblock_error cause;
    file->status = scan_file(file, file_has_one_tree, trials, reads_ahead ? &opened : NULL, &cause);
    if (opened && file->role == FILE_HEAVY)
        remember_lists(file, &opened, trials->lists);
    else if (opened)
        remember_for_catalog(file, &opened, trials->settings);
    if (file->status == HBLOCK_OK)
        return HBLOCK_OK;
    file->problem = arena_format(&file->results->memory, "%s", cause.message);
    return file->status == HBLOCK_ERROR_MEMORY || !file->problem ? FAIL_MEMORY(error) : HBLOCK_OK;
}

#include "base/numbers.h"
#include "catalog/catalog.h"
#include "catalog/staggering.h"
#include "run/run.h"

#include <stdlib.h>

hblock_status run_create(const char *const settings[], hblock_file **file, hblock_error *error)
{
    hblock_file *made = *file = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->settings = settings_defaults();
    made->view.settings = &made->settings;
    made->cache = calloc(1, sizeof *made->cache);
    const hblock_status status =
        made->cache ? settings_parse(&made->settings, settings, error) : FAIL_MEMORY(error);
    if (status != HBLOCK_OK)
        hblock_file_close(file);
    return status;
}

/* Only a catalog can tell whether Grid names a staggered field, which calls for another. */
static hblock_status make_catalog(hblock_file *file, hblock_error *error)
{
    run_settings *settings = &file->settings;
    TRY(catalog_create(file->scanned.items, file->scanned.count, settings, &file->catalog, error));
    if (settings->collocate == should_collocate(settings, file->catalog))
        return HBLOCK_OK;
    settings->collocate = !settings->collocate;
    catalog_destroy(&file->catalog);
    return catalog_create(file->scanned.items, file->scanned.count, settings, &file->catalog,
                          error);
}

/* After a failure the work stays pending. */
hblock_status run_update(hblock_file *file, const hblock_comm *comm, hblock_texts paths,
                         hblock_error *error)
{
    run_settings *settings = &file->settings;
    if (settings->collocate != should_collocate(settings, file->catalog))
        settings_ask_for(settings, REDO_VALUES);
    if (settings->pending >= REDO_PLACE) {
        catalog_destroy(&file->catalog);
        settings->collocate = should_collocate(settings, NULL);
        file->view.edition = hash_real(file->view.edition, seconds_now()) | 1;
    }
    if (settings->pending >= REDO_VALUES)
        file->view.values_edition = file->view.edition;
    const hblock_status checked = settings_check(settings, error);
    if (checked != HBLOCK_OK && paths.count)
        error_name_file(error, paths.items[0]);
    TRY(agree(comm, checked, error));
    if (settings->pending >= REDO_RELOAD) {
        TRY(scan_run(comm, paths, settings, &file->scanned, error));
        file->scanned.items->keeps_records = file->keeps_records;
        settings->pending = REDO_VALUES;
    }
    if (!file->catalog)
        TRY(make_catalog(file, error));
    file->view.catalog = file->catalog;
    settings->pending = REDO_NOTHING;
    return HBLOCK_OK;
}

hblock_status run_open(hblock_file *file, const hblock_comm *comm, hblock_texts paths,
                       hblock_error *error)
{
    const hblock_status status = run_update(file, comm, paths, error);
    return agree(comm, status == HBLOCK_OK ? view_choose(&file->view, NULL, error) : status, error);
}

hblock_status hblock_run_open(const hblock_comm *comm, const char *const paths[], size_t path_count,
                              const char *const settings[], hblock_file **file, hblock_error *error)
{
    hblock_status status = agree(comm, run_create(settings, file, error), error);
    if (status == HBLOCK_OK)
        status = run_open(*file, comm, (hblock_texts){paths, path_count}, error);
    if (status != HBLOCK_OK)
        hblock_file_close(file);
    return status;
}

hblock_status hblock_file_take_finest_level(hblock_file *file, hblock_error *error)
{
    int finest = 0;
    for (size_t i = 0; i < file->catalog->meshes.count; i++)
        if (file->catalog->meshes.items[i].form.has_blocks)
            finest = (int)max64(finest, file->catalog->meshes.items[i].form.level_count - 1);
    if (finest == 0)
        return HBLOCK_OK;
    file->settings.level = finest;
    settings_ask_for(&file->settings, REDO_VALUES);
    return run_open(file, NULL, (hblock_texts){0}, error);
}

void hblock_file_close(hblock_file **file)
{
    hblock_file *doomed = *file;
    if (!doomed)
        return;
    if (doomed->cache)
        cache_clear(doomed->cache);
    free(doomed->cache);
    arena_free(&doomed->view.memory);
    catalog_destroy(&doomed->catalog);
    scanned_run_clear(&doomed->scanned);
    arena_free(&doomed->settings.memory);
    free(doomed);
    *file = NULL;
}

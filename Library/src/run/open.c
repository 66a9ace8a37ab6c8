#include "run/open.h"

#include <stdlib.h>
#include <string.h>

#include "base/comm.h"
#include "base/error.h"
#include "base/numbers.h"
#include "catalog/catalog.h"

/* Members that the caller's release lacks keep their defaults. */
static hblock_status take_options(const hblock_run_options *given, hblock_run_options *known,
                                  hblock_error *error)
{
    *known = (hblock_run_options){0};
    if (given && given->struct_size == 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the options' struct_size is not set");
    if (given)
        memcpy(known, given,
               given->struct_size < sizeof *known ? given->struct_size : sizeof *known);
    return HBLOCK_OK;
}

hblock_status file_scan(const hblock_comm *comm, hblock_texts paths,
                        const hblock_run_options *options, hblock_file **file, hblock_error *error)
{
    if (!*file)
        *file = calloc(1, sizeof **file);
    hblock_run_options known;
    hblock_status status =
        agree(comm, *file ? take_options(options, &known, error) : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK) {
        catalog_destroy(&(*file)->catalog);
        status = scan_run(comm, paths, &known, &(*file)->scanned, error);
    }
    if (status != HBLOCK_OK)
        hblock_file_close(file);
    return status;
}

hblock_status hblock_run_configure(hblock_file *file, const hblock_run_options *options,
                                   hblock_error *error)
{
    hblock_run_options known;
    TRY(take_options(options, &known, error));
    catalog *made;
    TRY(catalog_create(file->scanned.items, file->scanned.count, &known, &made, error));
    catalog_destroy(&file->catalog);
    file->catalog = made;
    file->cache_size = known.cache_size;
    file->edition = hash_real((uintptr_t)made, seconds_now());
    return HBLOCK_OK;
}

hblock_status hblock_run_open(const hblock_comm *comm, const char *const paths[], size_t path_count,
                              const hblock_run_options *options, hblock_file **file,
                              hblock_error *error)
{
    *file = NULL;
    TRY(file_scan(comm, (hblock_texts){paths, path_count}, options, file, error));
    const hblock_status status = agree(comm, hblock_run_configure(*file, options, error), error);
    if (status != HBLOCK_OK)
        hblock_file_close(file);
    return status;
}

static hblock_run_options run_options_of(const hblock_file_options *options)
{
    return (hblock_run_options){.struct_size = sizeof(hblock_run_options),
                                .file = options ? *options : (hblock_file_options){0},
                                .only_named_files = true,
                                .has_level = true,
                                .system = HBLOCK_SYSTEM_STORED};
}

hblock_status hblock_file_open(const char *const paths[], size_t path_count,
                               const hblock_file_options *options, hblock_file **file,
                               hblock_error *error)
{
    const hblock_run_options all = run_options_of(options);
    return hblock_run_open(NULL, paths, path_count, &all, file, error);
}

hblock_status hblock_file_configure(hblock_file *file, const hblock_file_options *options,
                                    hblock_error *error)
{
    const hblock_run_options all = run_options_of(options);
    return hblock_run_configure(file, &all, error);
}

void hblock_file_close(hblock_file **file)
{
    if (*file) {
        catalog_destroy(&(*file)->catalog);
        scanned_run_clear(&(*file)->scanned);
    }
    free(*file);
    *file = NULL;
}

bool hblock_file_probe(const char *path)
{
    hblock_file *file;
    const hblock_status status = hblock_file_open(&path, 1, NULL, &file, NULL);
    hblock_file_close(&file);
    return status == HBLOCK_OK || status == HBLOCK_ERROR_ARGUMENT;
}

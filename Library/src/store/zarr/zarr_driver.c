#include "store/zarr/zarr.h"

static const char *const members[] = {"/zarr.json", "/.zgroup",    "/.zarray",
                                      "/.zattrs",   "/.zmetadata", NULL};

static bool probe(const file_head *head)
{
    return folder_has_member(head, members);
}

static size_t name_length(const char *path)
{
    return length_without_member(path, members);
}

/* Without this, an array that was removed would seem to hold only its fill value. */
static hblock_status require_folder(store_dataset *dataset, hblock_error *error)
{
    return path_is_folder(*dataset->scanned->own_files.items)
               ? HBLOCK_OK
               : FAIL(error, HBLOCK_ERROR_FILE,
                      "its folder is gone since the store was opened; reload it");
}

const store_driver zarr_driver = {"Zarr",
                                  probe,
                                  name_length,
                                  RAW_STORE_BASE,
                                  .scan = zarr_scan,
                                  .open_dataset = require_folder,
                                  .map = zarr_map,
                                  .read = zarr_read};

/* The program in which the library tries a file before it scans that itself. */
#include "base/trial.h"
#include "catalog/catalog.h"

static hblock_status scan(const char *path, hblock_error *error)
{
    scanned_file file;
    hblock_status status = scanned_file_create(path, &file, error);
    if (status == HBLOCK_OK)
        status = scan_file(&file, file_has_one_tree, NULL, NULL, error);
    scanned_file_destroy(&file);
    return status;
}

int main(void)
{
    trial_serve(scan);
}

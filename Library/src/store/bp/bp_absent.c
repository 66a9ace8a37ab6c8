/* The BP driver of a build without ADIOS2: it knows BP files, and says why it cannot read them. */
#include "store/bp/bp_path.h"

#if !defined HBLOCK_WITH_ADIOS2 || defined HBLOCK_WITHOUT_BP

static hblock_status refuse(store *file, hblock_error *error)
{
    int version;
    TRY(bp_version(file->path, &version, error));
    return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                "this is a BP%d file, and this HaloBlock was built without ADIOS2, as the portable "
                "plugin and the Python package are; install ADIOS2 and build it from source",
                version);
}

const store_driver bp_driver = {.name = "BP",
                                .probe = bp_is_meant,
                                .name_length = bp_name_length,
                                .growth = bp_stamp,
                                .file_bytes = sizeof(store),
                                .open = refuse};

#endif

/* Which files File > Open offers the reader for. It is asked about every file. */
#include "base/numbers.h"
#include "run/open.h"
#include "run/run.h"

/* These formats keep lists of nodes and cells in arrays that could pass for fields. */
static bool is_unstructured(const node *root)
{
    static const char *const marks[][2] = {
        {"eb_prop1", "eb_status"},         /* Exodus */
        {"CGNSLibraryVersion", ""},        /* CGNS */
        {"INFOS_GENERALES", "ENS_MAA"},    /* MED */
        {"_silolibinfo", ""},              /* Silo */
        {"cellsOnVertex", "nCells"},       /* MPAS */
        {"tstt/nodes", "tstt/elements"},   /* MOAB */
        {"settings", "meshes/1/nodes"},    /* Fluent's case */
        {"settings", "results/1/phase-1"}, /* Fluent's data */
        {"tetrahedron_exterior", "coords"} /* SLAC */
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (node_find(root, marks[i][0]) && node_find(root, marks[i][1]))
            return true;
    return false;
}

bool hblock_reader_offers(const char *path)
{
    const hblock_run_options options = {.struct_size = sizeof options, .only_named_files = true};
    hblock_file *file = NULL;
    hblock_status status = file_scan(NULL, (hblock_texts){&path, 1}, &options, &file, NULL);
    if (status == HBLOCK_OK)
        status = is_unstructured(file->scanned.items->root)
                     ? HBLOCK_ERROR_FORMAT
                     : hblock_run_configure(file, &options, NULL);
    hblock_file_close(&file);
    return status == HBLOCK_OK || status == HBLOCK_ERROR_ARGUMENT;
}

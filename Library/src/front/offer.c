/* Which files File > Open offers the reader for. It is asked about every file. */
#include "base/numbers.h"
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
    hblock_file *file;
    if (run_create(NULL, &file, NULL) != HBLOCK_OK)
        return false;
    file->settings.only_named_files = true;
    hblock_status status = run_update(file, NULL, (hblock_texts){&path, 1}, NULL);
    if (file->scanned.count && file->scanned.items->root &&
        is_unstructured(file->scanned.items->root))
        status = HBLOCK_ERROR_FORMAT;
    hblock_file_close(&file);
    return status == HBLOCK_OK || status == HBLOCK_ERROR_ARGUMENT;
}

#include "store/hdf5/h5.h"

#include <stdio.h>

h5_silence h5_silence_begin(void)
{
    h5_silence silence = {0};
#ifndef H5_NO_DEPRECATED_SYMBOLS
    unsigned is_new_kind = true;
    H5Eauto_is_v2(H5E_DEFAULT, &is_new_kind);
    H5E_auto1_t old_printer;
    if (!is_new_kind && H5Eget_auto1(&old_printer, &silence.context) >= 0) {
        silence.printer = (H5E_auto2_t)(void (*)(void))old_printer;
        silence.is_old_kind = true;
        H5Eset_auto1(NULL, NULL);
        return silence;
    }
#endif
    silence.saved = H5Eget_auto2(H5E_DEFAULT, &silence.printer, &silence.context) >= 0;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return silence;
}

void h5_silence_end(h5_silence silence)
{
#ifndef H5_NO_DEPRECATED_SYMBOLS
    if (silence.is_old_kind)
        H5Eset_auto1((H5E_auto1_t)(void (*)(void))silence.printer, silence.context);
#endif
    if (silence.saved)
        H5Eset_auto2(H5E_DEFAULT, silence.printer, silence.context);
}

void h5_release(const hid_t *id)
{
    if (*id >= 0)
        H5Idec_ref(*id);
}

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *entry, void *cause)
{
    if (depth == 0 && entry->desc)
        error_set(cause, HBLOCK_OK, "%s", entry->desc);
    return 0;
}

void h5_explain(hblock_error *error, hblock_status status, const char *what)
{
    hblock_error cause = {.message = "HDF5 gave no reason"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
    error_set(error, status, "%s: %s", what, cause.message);
}

/* HDF5's header, through its 1.10 API, and what every caller of it needs. */
#ifndef HBLOCK_STORE_HDF5_H5_H
#define HBLOCK_STORE_HDF5_H5_H

#ifdef HBLOCK_WITH_VTK_HDF5
#include <vtk_hdf5.h>
#else
#define H5_USE_110_API
#include <hdf5.h>
#endif

#include "base/error.h"

/* HDF5 prints its error stack unless told not to. The setting is the application's, so it is put
 * back. */
typedef struct {
    H5E_auto2_t printer;
    void *context;
    bool saved, is_old_kind;
} h5_silence;

h5_silence h5_silence_begin(void);
void h5_silence_end(h5_silence silence);

static inline void h5_end_scoped_silence(const h5_silence *silence)
{
    h5_silence_end(*silence);
}

/* Keeps HDF5 silent until the end of the scope. */
#define SCOPED_SILENCE                                                                        \
    __attribute__((cleanup(h5_end_scoped_silence), unused)) const h5_silence scoped_silence = \
        h5_silence_begin()

/* Closes an id of any kind; a negative one is ignored. */
void h5_release(const hid_t *id);
/* An id that is closed when it goes out of scope. */
#define SCOPED_ID __attribute__((cleanup(h5_release))) const hid_t

/* "<what>: <HDF5's innermost complaint>". Call it before any other HDF5 call clears that. */
void h5_explain(hblock_error *error, hblock_status status, const char *what);
#define H5_FAIL(error, what) (h5_explain(error, HBLOCK_ERROR_FORMAT, what), HBLOCK_ERROR_FORMAT)

#endif

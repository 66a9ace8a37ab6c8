/* Reading a dataset under another shape than it is stored with, as a sidecar may ask. */
#ifndef HBLOCK_STORE_RESHAPED_H
#define HBLOCK_STORE_RESHAPED_H

#include "store/datasets.h"

hblock_status read_reshaped(open_files *files, const dataset_read *read, read_job *job,
                            hblock_error *error);

#endif

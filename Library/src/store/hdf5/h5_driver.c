#include "store/hdf5/h5_dataset.h"
#include "store/hdf5/h5_scan.h"
#include "store/paths.h"

/* The signature may follow a user block of any size, so HDF5 itself judges each remaining file. */
static bool probe(const file_head *head)
{
    return !head->is_folder;
}

/* One call of HDF5 may decode a long list, or index a large group. */
static int64_t patience(const char *path)
{
    return min64(5 + file_size(path) / (4 * MIB), 120);
}

const store_driver h5_driver = {.name = "HDF5",
                                .probe = probe,
                                .uses_workers = true,
                                .file_bytes = sizeof(h5_file),
                                .dataset_bytes = sizeof(h5_dataset),
                                .open = h5_open,
                                .has_writer_here = h5_has_writer_here,
                                .close = h5_close,
                                .helper = "scan_helper",
                                .patience = patience,
                                .scan = h5_scan,
                                .read_whole = h5_read_whole,
                                .open_dataset = h5_open_dataset,
                                .close_dataset = h5_close_dataset,
                                .describe = h5_describe,
                                .map = h5_map,
                                .read = h5_read};

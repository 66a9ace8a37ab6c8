/* An open file, whatever its container. A store knows no rank. */
#ifndef HBLOCK_STORE_STORE_H
#define HBLOCK_STORE_STORE_H

#include "base/numbers.h"
#include "store/direct/chunk_workers.h"
#include "store/paths.h"
#include "store/tree.h"

/* A dataset with more is given as empty when it is read whole. */
#define MAX_WHOLE_VALUES (128 * MIB)

/* How a dataset lies on disk. */
typedef struct {
    int64_t chunk[MAX_AXES]; /* What is best read whole: a row, if it has no chunks. */
    bool is_encoded;         /* Reading any of a chunk means decoding all of it. */
    bool is_chunked;
    char filters[sizeof((hblock_storage){0}.filters)];
} storage;

void storage_add_filter(storage *stored, const char *name);
/* A read of all its values, with no targets yet. */
hyperslab_read whole_dataset(const node *dataset);

/*
 * A container with steps of its own gives a tree for each. If this rule holds for the first step's
 * tree, the steps only mark where the writer flushed, and all go into one tree.
 */
typedef bool steps_are_flushes(const node *first_tree);

typedef struct store_driver store_driver;

/* A driver's own structs for an open file and an open dataset start with these. */
typedef struct {
    const store_driver *driver;
    const char *path;
    int threads;     /* For a library that starts its own. */
    plain_file lent; /* The driver's own descriptor, if the direct path may use it; else -1. */
    hblock_texts data_folders; /* For the scan. They last as long as its tree. */
} store;

typedef struct {
    store *file;
    const node *scanned;
} store_dataset;

/* The first bytes of what the user named, which is a folder or a regular file. */
typedef struct {
    const char *path;
    bool is_folder;
    char start[256]; /* Zeros follow a shorter file, and the last byte is always zero. */
} file_head;

/* For a container that is a folder. `members` ends with NULL, and each has a slash before it. */
bool folder_has_member(const file_head *head, const char *const members[]);
/* As a driver's name_length: a path to one of them names its folder. */
size_t length_without_member(const char *path, const char *const members[]);

#define NETCDF3_NAME "netCDF-3"
#define XDMF_NAME "XDMF"

/* To add a container, write one of these and give it a row in drivers.c. */
struct store_driver {
    const char *name;
    /* Optional. Whether the file is meant to be of this kind. It may still turn out to be damaged.
     */
    bool (*probe)(const file_head *head);
    /* Optional. The length of the part of a path that names the file, as run.bp in run.bp/md.idx.
     */
    size_t (*name_length)(const char *path);
    /* Optional, for a container that is a folder: changes when its writer adds a step or ends; 0
     * before that.
     */
    uint64_t (*growth)(const char *path);
    /* For such a container: the member that every change rewrites, with a slash before it. */
    const char *index_name;
    bool uses_workers;

    size_t file_bytes, dataset_bytes; /* The sizes of its structs, which start zeroed. */
    /* A close call follows each open call, even one that has failed. */
    hblock_status (*open)(store *file, hblock_error *error);
    void (*close)(store *file);
    /* For a library that trusts its files: the program that scans them, and the seconds of work
     * without progress after which it gives up on one. */
    const char *helper;
    int64_t (*patience)(const char *path);
    hblock_status (*scan)(store *file, arena *memory, steps_are_flushes *rule, node **root,
                          hblock_error *error);
    /* For a small dataset of numbers or text. */
    hblock_status (*read_whole)(store *file, const node *dataset, arena *memory,
                                hblock_attribute *values, hblock_error *error);

    /* These two are optional, and so is the third if every dataset has a raw place. */
    hblock_status (*open_dataset)(store_dataset *dataset, hblock_error *error);
    void (*close_dataset)(store_dataset *dataset);
    hblock_status (*describe)(store_dataset *dataset, storage *stored, hblock_error *error);
    /* Optional. Finds where all that is wanted lies in this very file, if that is safe and cheap.
     * The map's places go in `memory`. */
    hblock_status (*map)(store_dataset *dataset, const hyperslab_read *wanted, arena *memory,
                         dataset_map *map, bool *is_mapped, hblock_error *error);
    /* It may leave tasks with the workers. `wanted` is not empty, and outlives them. */
    hblock_status (*read)(store_dataset *dataset, const hyperslab_read *wanted,
                          chunk_workers *workers, hblock_error *error);
    /* NULL, or whether this process may hold changes to a file that its stamp does not show. */
    bool (*has_writer_here)(void);
};

/* The calls of a driver whose datasets all have a raw place or a map, so that it needs no library.
 */

/* The file's descriptor is the store's `lent` one. */
hblock_status raw_store_open(store *file, hblock_error *error);
void raw_store_close(store *file);
hblock_status raw_store_describe(store_dataset *dataset, storage *stored, hblock_error *error);
hblock_status raw_store_map(store_dataset *dataset, const hyperslab_read *wanted, arena *memory,
                            dataset_map *map, bool *is_mapped, hblock_error *error);
hblock_status raw_store_read(store_dataset *dataset, const hyperslab_read *wanted,
                             chunk_workers *workers, hblock_error *error);
hblock_status raw_store_read_whole(store *file, const node *dataset, arena *memory,
                                   hblock_attribute *values, hblock_error *error);

/* Such a driver has the first list, and the second too unless it finds chunks in its own way. */
#define RAW_STORE_BASE                                                                         \
    .uses_workers = true, .file_bytes = sizeof(store), .dataset_bytes = sizeof(store_dataset), \
    .open = raw_store_open, .close = raw_store_close, .read_whole = raw_store_read_whole,      \
    .describe = raw_store_describe
#define RAW_STORE RAW_STORE_BASE, .map = raw_store_map, .read = raw_store_read

#endif

/* A file whose groups, datasets and attributes have been listed. The file itself is closed. */
#ifndef HBLOCK_STORE_SCANNED_FILE_H
#define HBLOCK_STORE_SCANNED_FILE_H

#include "base/table.h"
#include "base/trial.h"
#include "settings/settings.h"
#include "store/paths.h"
#include "store/store.h"

/* Values that were read from the file to understand it, such as coordinates and times. */
typedef struct {
    const char *key;
    hblock_attribute values;
} remembered_values;

/* All that a scan owns. */
typedef struct {
    arena memory;
    struct {
        remembered_values **items;
        size_t count;
    } remembered;
    table by_key;
} scan_results;

typedef enum {
    FILE_NAMED,
    FILE_SIBLING, /* Its name is like that of a tile that the user named. */
    FILE_HEAVY    /* A sidecar refers to it. */
} file_role;

typedef struct {
    const char *path;
    const store_driver *driver;
    const node *root;    /* NULL if the file could not be scanned. */
    const char *problem; /* Why it could not. */
    hblock_status status;
    file_role role;
    file_stamp stamp;    /* From before the scan. */
    const char *sidecar; /* Of a run's first file: one that lies beside it, or NULL. */
    scan_results *results;
    bool lacked_helper; /* It was scanned in this process, as no helper could be started. */
    bool keeps_records; /* Its steps stay as they were written, even if a time repeats or falls. */
} scanned_file;

/* Only names the file. Destroy it even after a failure. */
hblock_status scanned_file_create(const char *path, scanned_file *file, hblock_error *error);
void scanned_file_destroy(scanned_file *file);

/* A `driver` that is set already is used. `rule` may be NULL. With `trials`, the helper
 * scans what could end this process. A good file that is scanned here is left open in `opened`,
 * unless that is NULL. */
hblock_status scan_file(scanned_file *file, steps_are_flushes *rule, trial *trials, store **opened,
                        hblock_error *error);
/* Whether another scan is sure to find the same. This opens nothing. */
bool scan_is_current(const scanned_file *file);

#define WHOLE_DATASET (-1)

/* The key of a dataset, or of a numbered part of it. NULL if memory runs out. */
char *values_key(arena *memory, const node *dataset, int part);
/* NULL if nothing has been remembered under that key. */
const hblock_attribute *recall_values(const scan_results *results, const char *key);
/* The values must lie in the results' memory. False if that runs out. */
bool remember_values(scan_results *results, const char *key, hblock_attribute values);

static inline bool has_unseen_changes(const scanned_file *file)
{
    return file->driver->has_writer_here && file->driver->has_writer_here();
}

#endif

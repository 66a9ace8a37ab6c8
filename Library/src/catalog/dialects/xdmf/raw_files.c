#include "catalog/dialects/xdmf/xdmf.h"

#include <inttypes.h>
#include <string.h>

#include "store/xdmf/xdmf_tree.h"

static void **fact_about(builder *b, const char *fact, const char *path)
{
    return slot_in(b, &b->terms, text_of(b, "#%s %s", fact, path));
}

static void note_seeks(builder *b, const node *element)
{
    heavy_reference reference;
    if (xdmf_refers_to_file(element, &reference) && !reference.dataset) {
        const char *seek = xdmf_text(element, "Seek");
        void **first = fact_about(b, "seek", reference.path);
        if (!*first)
            *first = (void *)seek;
        else if (strcmp(*first, seek) != 0)
            *fact_about(b, "shared", reference.path) = b;
    }
    for (size_t i = 0; i < element->children.count; i++)
        note_seeks(b, element->children.items[i]);
}

/* Whether the run's sidecars take values from several places in the file. */
static bool is_shared(builder *b, const scanned_file *file)
{
    if (!*fact_about(b, "surveyed", "")) {
        *fact_about(b, "surveyed", "") = b;
        for (const scanned_file *each = b->run_files.items;
             each < b->run_files.items + b->run_files.count; each++)
            if (each->root && strcmp(each->driver->name, XDMF_NAME) == 0)
                note_seeks(b, each->root);
    }
    return *fact_about(b, "shared", file->path);
}

/* A file that is too short is found when it is read, as its writer may still be adding to it. */
const char *fit_to_raw_file(builder *b, const node *item, const scanned_file *file, node *dataset)
{
    const binary_layout *layout = node_attribute(file->root, BINARY_LAYOUT)->values;
    const int64_t count = node_values(dataset), size = (int64_t)element_bytes(dataset->element);
    int64_t *address = &dataset->raw.address, held = layout->size - *address;
    if (held == count * size)
        return NULL;
    const bool is_record =
        layout->record_bytes && *address <= layout->mark_bytes && layout->record_bytes % count == 0;
    if (is_record && layout->record_bytes == count * size) {
        if (*address == 0)
            add_note(b, "Skipped the mark of a Fortran record at the start of %s", file->path);
        *address = *address ? *address : layout->mark_bytes;
        return NULL;
    }
    held = is_record ? layout->record_bytes : held;
    const int64_t each = held % count ? 0 : held / count;
    const bool fits_other_type = each == 1 || each == 2 || each == 4 || each == 8,
               has_seek = *xdmf_text(item, "Seek");
    if ((!fits_other_type && (has_seek || held < count * size)) || is_shared(b, file))
        return NULL;
    const char *problem = text_of(
        b, "%s has %" PRId64 " bytes for %" PRId64 " values of %s, which need %" PRId64 "; %s",
        file->path, held, count, hblock_type_name(dataset->element.type), count * size,
        !fits_other_type ? "correct the Dimensions, or give the length of its header in Seek"
        : each < size    ? text_of(b, "it is truncated, or its Precision is %" PRId64, each)
                         : text_of(b, "its Precision seems to be %" PRId64, each));
    if (each < size && fits_other_type && xdmf_is(item->parent, "DataItem"))
        return NULL; /* A HyperSlab may want only the part that has been written. */
    if (!has_seek || is_record || each < size)
        return problem;
    add_warning(b, "The sidecar may not fit its data: %s", problem);
    return NULL;
}

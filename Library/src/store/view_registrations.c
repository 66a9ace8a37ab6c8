#include "store/view_registrations.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "store/xdmf/xdmf_scan.h"

#define KEY "#view registrations"

/* The first element of that name among `part` and the siblings after it. */
static const xmlNode *next_named(const xmlNode *part, const char *name)
{
    while (part && (part->type != XML_ELEMENT_NODE || strcmp((const char *)part->name, name) != 0))
        part = part->next;
    return part;
}

static const xmlNode *child_named(const xmlNode *element, const char *name)
{
    return element ? next_named(element->children, name) : NULL;
}

static bool read_numbers_in(const xmlNode *text, double numbers[], int count)
{
    const char *next = text && text->type == XML_TEXT_NODE ? (const char *)text->content : NULL;
    for (int i = 0; next && i < count; i++) {
        char *end;
        numbers[i] = read_decimal(next, &end);
        next = end > next ? end : NULL;
    }
    return next != NULL;
}

static bool read_property(const xmlNode *element, const char *name, double *number)
{
    const xmlAttr *found = element->properties;
    while (found && strcmp((const char *)found->name, name) != 0)
        found = found->next;
    return found && read_numbers_in(found->children, number, 1);
}

/* The last transform in the list is the first that acts on the indices. */
static bool read_view(const xmlNode *element, view_registration *view)
{
    *view = (view_registration){.affine = {{1}, {0, 1}, {0, 0, 1}}};
    for (const xmlNode *each = child_named(element, "ViewTransform"); each;
         each = next_named(each->next, "ViewTransform")) {
        const xmlNode *affine = child_named(each, "affine");
        double inner[12];
        if (!affine || !read_numbers_in(affine->children, inner, 12))
            return false;
        const view_registration outer = *view;
        for (int row = 0; row < 3; row++)
            for (int c = 0; c < 4; c++)
                view->affine[row][c] =
                    outer.affine[row][0] * inner[c] + outer.affine[row][1] * inner[4 + c] +
                    outer.affine[row][2] * inner[8 + c] + (c == 3 ? outer.affine[row][3] : 0);
    }
    return read_property(element, "timepoint", &view->timepoint) &&
           read_property(element, "setup", &view->setup);
}

static bool list_views(arena *memory, const xmlNode *top, hblock_attribute *views)
{
    view_registration *items = NULL;
    size_t count = 0;
    for (const xmlNode *each =
             child_named(child_named(top, "ViewRegistrations"), "ViewRegistration");
         each; each = next_named(each->next, "ViewRegistration")) {
        view_registration view;
        if (!read_view(each, &view))
            continue;
        if (!(items = arena_grow(memory, items, count, sizeof *items)))
            return false;
        items[count++] = view;
    }
    views->values = items;
    views->count = count * (sizeof *items / sizeof(double));
    return true;
}

hblock_status read_view_registrations(const scanned_file *file, hblock_attribute *views,
                                      hblock_error *error)
{
    const hblock_attribute *known = recall_values(file->results, KEY);
    *views = known ? *known : (hblock_attribute){.name = KEY, .type = HBLOCK_FLOAT64};
    if (known)
        return HBLOCK_OK;
    ((node *)file->root)->may_differ = true; /* Stitching rewrites only the XML. */
    const char *dot = strrchr(strrchr(file->path, '/'), '.');
    file_name name;
    snprintf(name.text, sizeof name.text, "%.*s.xml",
             (int)(dot ? (size_t)(dot - file->path) : strlen(file->path)), file->path);
    xdmf_documents documents = {0};
    xmlDoc *document;
    const hblock_status status = xdmf_load(&documents, name.text, &document, &(hblock_error){0});
    const bool has_memory = status == HBLOCK_OK ? list_views(&file->results->memory,
                                                             xmlDocGetRootElement(document), views)
                                                : status != HBLOCK_ERROR_MEMORY;
    xdmf_documents_free(&documents);
    return has_memory && remember_values(file->results, KEY, *views) ? HBLOCK_OK
                                                                     : FAIL_MEMORY(error);
}

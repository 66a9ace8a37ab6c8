#include "store/xdmf/xdmf_scan.h"

#include <libxml/entities.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"
#include "base/numbers.h"
#include "store/links.h"
#include "store/xdmf/xdmf_tree.h"

#define BLANKS " \t\r\n"

typedef struct {
    arena *memory;
    xdmf_documents documents;
    node *root;
    link_list links;
    hblock_texts data_folders;
    table allowed; /* Pairs of a document and a raw file that it names. */
    int depth;
    int64_t work; /* Entities and references can make a small file stand for a vast one. */
    int64_t objects;
    bool has_structured_grid;
    const char *other_topology;
    hblock_error *error;
} scan;

static hblock_status spend(scan *s, int64_t bytes)
{
    if (s->depth > MAX_GROUP_DEPTH)
        return FAIL(
            s->error, HBLOCK_ERROR_FORMAT,
            "elements, includes and references form a cycle, or nest deeper than the limit of %d",
            MAX_GROUP_DEPTH);
    if ((s->work += bytes + 16) > XDMF_MAX_BYTES || s->objects > MAX_OBJECTS)
        return FAIL(s->error, HBLOCK_ERROR_FORMAT,
                    "the XML stands for more than the limit of 256 MiB, or of %d elements",
                    MAX_OBJECTS);
    return HBLOCK_OK;
}

static hblock_status find_entity(scan *s, const xmlNode *reference, const xmlNode **contents)
{
    const xmlEntity *entity = xmlGetDocEntity(reference->doc, reference->name);
    if (!entity || entity->etype != XML_INTERNAL_GENERAL_ENTITY)
        return FAIL(
            s->error, HBLOCK_ERROR_FORMAT,
            "the entity %s is not defined in the file itself, and external entities are not read",
            (const char *)reference->name);
    *contents = entity->children;
    return HBLOCK_OK;
}

/* Appends the text of these siblings, or only counts it if `into` is NULL. */
static hblock_status gather(scan *s, const xmlNode *part, char *into, size_t *length)
{
    for (s->depth++; part; part = part->next) {
        const bool is_text =
            (part->type == XML_TEXT_NODE || part->type == XML_CDATA_SECTION_NODE) && part->content;
        const size_t bytes = is_text ? strlen((const char *)part->content) : 0;
        TRY(spend(s, into ? 0 : (int64_t)bytes));
        if (is_text && into)
            memcpy(into + *length, part->content, bytes);
        *length += bytes;
        const xmlNode *contents = NULL;
        if (part->type == XML_ENTITY_REF_NODE)
            TRY(find_entity(s, part, &contents));
        TRY(gather(s, contents, into, length));
    }
    s->depth--;
    return HBLOCK_OK;
}

/* Without the blanks around it. */
static hblock_status text_within(scan *s, const xmlNode *first, const char **text)
{
    size_t length = 0;
    TRY(gather(s, first, NULL, &length));
    char *all = arena_alloc(s->memory, length + 1, 1);
    if (!all)
        return FAIL_MEMORY(s->error);
    TRY(gather(s, first, all, &(size_t){0}));
    while (length > 0 && strchr(BLANKS, all[length - 1]))
        all[--length] = '\0';
    *text = all + strspn(all, BLANKS);
    return HBLOCK_OK;
}

static hblock_status own_attribute(scan *s, const xmlNode *element, const char *name,
                                   const char **text)
{
    *text = "";
    for (const xmlAttr *each = element->properties; each; each = each->next)
        if (is_alike((const char *)each->name, name))
            return text_within(s, each->children, text);
    return HBLOCK_OK;
}

static hblock_status attach(scan *s, node *holder, const char *name, const char *text)
{
    const char **value = ARENA_NEW(s->memory, const char *, 1);
    if (!value || !name || !text)
        return FAIL_MEMORY(s->error);
    *value = text;
    return node_attach(s->memory, holder, (hblock_attribute){name, HBLOCK_TEXT, 1, .values = value})
               ? HBLOCK_OK
               : FAIL_MEMORY(s->error);
}

static hblock_status attach_file(scan *s, node *item, const char *path, bool is_hdf5)
{
    if (!path ||
        !node_attach(s->memory, item,
                     (hblock_attribute){XDMF_FILE, HBLOCK_UINT8, strlen(path) + 1, .values = path}))
        return FAIL_MEMORY(s->error);
    return add_link(&s->links, path, is_hdf5, s->error);
}

static const char *copy_name(scan *s, const xmlChar *name)
{
    return arena_copy(s->memory, (const char *)name, strlen((const char *)name));
}

/* The names keep the children in their order. */
static hblock_status add_child(scan *s, node *parent, node **child)
{
    char name[24];
    snprintf(name, sizeof name, "%07zu", parent->children.count);
    s->objects++;
    return (*child = node_add(s->memory, parent, name)) ? HBLOCK_OK : FAIL_MEMORY(s->error);
}

static hblock_status add_unreadable(scan *s, node *parent, const char *problem)
{
    node *child;
    TRY(add_child(s, parent, &child));
    child->kind = NODE_UNREADABLE;
    return (child->problem = problem) ? HBLOCK_OK : FAIL_MEMORY(s->error);
}

/* Where a name leads may change while the sidecar does not, so such a scan is never kept. */
static hblock_status take_raw_file(scan *s, const xmlDoc *document, const char *name, node *item)
{
    s->root->may_differ = true;
    arena *scratch = &s->documents.memory;
    const char *path = xdmf_resolve(s->memory, document, name, strlen(name)),
               *key = path ? arena_format(scratch, "%p %s", (void *)document, path) : NULL;
    void **is_allowed = key ? table_slot(scratch, &s->allowed, key) : NULL;
    if (!is_allowed)
        return FAIL_MEMORY(s->error);
    hblock_error cause;
    if (!*is_allowed &&
        require_data_folder(document->_private, path, s->data_folders, &cause) != HBLOCK_OK)
        return attach(s, item, XDMF_REFUSAL, arena_format(s->memory, "%s", cause.message));
    *is_allowed = s;
    return attach_file(s, item, path, false);
}

/* A dataset's own name may have a bar too, as in |u|. */
static hblock_status attach_dataset(scan *s, node *item, const char *text)
{
    const char *bar = strrchr(text, '|');
    if (!bar || !strchr(bar, ':') || bar[1 + strspn(bar + 1, "0123456789:" BLANKS)])
        return attach(s, item, XDMF_DATASET, text);
    char *numbers = arena_format(s->memory, "%s", bar + 1);
    for (char *colon = numbers; colon && (colon = strchr(colon, ':'));)
        *colon = ' ';
    TRY(attach(s, item, XDMF_PART, numbers));
    return attach(s, item, XDMF_DATASET, arena_copy(s->memory, text, (size_t)(bar - text)));
}

static hblock_status take_values(scan *s, const xmlNode *element, node *item)
{
    const char *text, *format = xdmf_text(item, "Format");
    TRY(text_within(s, element->children, &text));
    TRY(attach(s, item, XDMF_TEXT, text));
    if (*text && is_alike(format, "Binary"))
        return take_raw_file(s, element->doc, text, item);
    text += starts_alike(text, "FILE:", 5) && strchr(text + 5, ':') ? 5 : 0;
    const char *colon = strstr(text, ":/") ? strstr(text, ":/") : strchr(text, ':');
    if (!starts_alike(format, "HDF", 3) || !colon || !colon[1])
        return HBLOCK_OK;
    size_t length = (size_t)(colon - text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    TRY(attach_file(s, item, xdmf_resolve(s->memory, element->doc, text, length), true));
    return attach_dataset(s, item, colon + 1 + strspn(colon + 1, BLANKS));
}

static hblock_status add_all(scan *s, const xmlNode *first, node *parent);
static hblock_status add_element(scan *s, const xmlNode *element, node *parent);

static hblock_status add_selected(scan *s, xmlDoc *document, const char *xpath, size_t most,
                                  node *parent)
{
    xdmf_elements found;
    TRY(xdmf_select(&s->documents, document, xpath, &found, s->error));
    if (found.count == 0)
        return add_unreadable(s, parent,
                              arena_format(s->memory, "%s leads to nothing in %s", xpath,
                                           (const char *)document->_private));
    s->depth++;
    for (size_t i = 0; i < found.count && i < most; i++)
        TRY(add_element(s, found.items[i], parent));
    s->depth--;
    return HBLOCK_OK;
}

/* Takes xpointer(XPATH) and element(/1/2). Without either, a sidecar stands for its grids. */
static const char *xpath_of(arena *memory, const char *pointer)
{
    const char *inside = strchr(pointer, '('), *end = strrchr(pointer, ')');
    if (!inside || !end || end < inside)
        return "/Xdmf/Domain/Grid|/*[name()!='Xdmf']";
    if (!starts_alike(pointer, "element", 7))
        return arena_copy(memory, inside + 1, (size_t)(end - inside - 1));
    const char *xpath = "";
    for (int depth = 0; xpath && depth < MAX_GROUP_DEPTH && (inside = strchr(inside + 1, '/'));
         depth++)
        xpath = arena_format(memory, "%s/*[%.*s]", xpath, (int)strspn(inside + 1, "0123456789"),
                             inside + 1);
    return xpath;
}

/* A running simulation may not have written the file yet, so the rest of the sidecar still counts.
 */
static hblock_status add_included(scan *s, const xmlNode *element, node *parent)
{
    const char *name, *pointer;
    TRY(own_attribute(s, element, "href", &name));
    TRY(own_attribute(s, element, "xpointer", &pointer));
    const char *path = xdmf_resolve(&s->documents.memory, element->doc, name, strlen(name)),
               *xpath = xpath_of(&s->documents.memory, pointer);
    if (!path || !xpath)
        return FAIL_MEMORY(s->error);
    if (strstr(name, "://"))
        return add_unreadable(s, parent,
                              arena_format(s->memory, "%s: only local files are included", name));
    s->root->may_differ |= *name != '\0';
    xmlDoc *document = element->doc;
    hblock_error cause;
    hblock_status status =
        *name ? require_data_folder(document->_private, path, s->data_folders, &cause) : HBLOCK_OK;
    if (*name && status == HBLOCK_OK)
        status = xdmf_load(&s->documents, path, &document, &cause);
    if (*name && status == HBLOCK_OK)
        status = add_link(&s->links, path, false, &cause);
    if (status == HBLOCK_ERROR_MEMORY)
        return FAIL_MEMORY(s->error);
    return status == HBLOCK_OK
               ? add_selected(s, document, xpath, SIZE_MAX, parent)
               : add_unreadable(s, parent, arena_format(s->memory, "%s", cause.message));
}

static hblock_status add_element(scan *s, const xmlNode *element, node *parent)
{
    TRY(spend(s, 0));
    if (is_alike((const char *)element->name, "include") ||
        is_alike((const char *)element->name, "xi:include"))
        return add_included(s, element, parent);
    const char *text;
    TRY(own_attribute(s, element, "Reference", &text));
    if (is_alike(text, "XML"))
        TRY(text_within(s, element->children, &text));
    if (*text)
        return add_selected(s, element->doc, text, 1, parent);

    node *added;
    TRY(add_child(s, parent, &added));
    TRY(attach(s, added, XDMF_ELEMENT, copy_name(s, element->name)));
    for (const xmlAttr *each = element->properties; each; each = each->next) {
        TRY(text_within(s, each->children, &text));
        TRY(attach(s, added, copy_name(s, each->name), text));
    }
    if (xdmf_is(added, "DataItem"))
        TRY(take_values(s, element, added));
    if (!xdmf_is(added, "Topology"))
        return xdmf_is(added, "Information") || xdmf_is(added, "Set")
                   ? HBLOCK_OK
                   : add_all(s, element->children, added);
    const char *topology = xdmf_type(added, "TopologyType", "unnamed");
    s->has_structured_grid |= xdmf_is_structured(topology);
    s->other_topology = xdmf_is_structured(topology) ? s->other_topology : topology;
    return HBLOCK_OK;
}

static hblock_status add_all(scan *s, const xmlNode *first, node *parent)
{
    s->depth++;
    for (const xmlNode *part = first; part; part = part->next) {
        TRY(spend(s, 0));
        const xmlNode *contents = NULL;
        if (part->type == XML_ENTITY_REF_NODE)
            TRY(find_entity(s, part, &contents));
        TRY(part->type == XML_ELEMENT_NODE ? add_element(s, part, parent)
                                           : add_all(s, contents, parent));
    }
    s->depth--;
    return HBLOCK_OK;
}

static hblock_status scan_file_and_includes(scan *s, const char *path)
{
    xmlDoc *document;
    TRY(s->root ? xdmf_load(&s->documents, path, &document, s->error) : FAIL_MEMORY(s->error));
    TRY(add_all(s, xmlDocGetRootElement(document), s->root));
    if (!xdmf_child(s->root, "Xdmf", 0))
        return FAIL(s->error, HBLOCK_ERROR_FORMAT, "this is XML, but not XDMF");
    if (s->other_topology && !s->has_structured_grid)
        return FAIL(
            s->error, HBLOCK_ERROR_FORMAT,
            "its topology is %s, and only structured grids are read; use ParaView's XDMF reader",
            s->other_topology);
    return HBLOCK_OK;
}

hblock_status xdmf_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                        hblock_error *error)
{
    (void)rule;
    scan s = {memory, .root = *root = tree_create(memory), .error = error};
    s.links = (link_list){memory, *root, .own_path = file->path};
    s.data_folders = file->data_folders;
    const hblock_status status = scan_file_and_includes(&s, file->path);
    xdmf_documents_free(&s.documents);
    return status;
}

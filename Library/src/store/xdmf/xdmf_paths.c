/*
 * Each step of a sidecar may refer to an item of its own, and libxml2 would pass over all items for
 * each. So a path is split at a condition such as [7] or [@Name="u"]. libxml2 finds the elements
 * before the condition once, and they are sorted into a list for each value that it could have.
 */
#include "store/xdmf/xdmf_scan.h"

#include <libxml/xpath.h>
#include <string.h>

#include "base/error.h"

#define MAX_XPATH_OPERATIONS 50000000
#define MAX_SPLIT_PATH_BYTES 1000

/* The functions here return false or NULL if memory runs out. */
static bool append(arena *memory, xdmf_elements *list, xmlNode *element)
{
    xmlNode **items = arena_grow(memory, list->items, list->count, sizeof(xmlNode *));
    if (items)
        (list->items = items)[list->count++] = element;
    return items;
}

/* It is empty at first. */
static xdmf_elements *list_named(xdmf_documents *all, const char *key, bool *is_new)
{
    void **slot = key ? table_slot(&all->memory, &all->selections, key) : NULL;
    *is_new = slot && !*slot;
    if (*is_new)
        *slot = ARENA_NEW(&all->memory, xdmf_elements, 1);
    return slot ? *slot : NULL;
}

static void ignore_error(void)
{
}

static bool evaluate(arena *memory, xmlNode *start, const char *xpath, xdmf_elements *found)
{
    xmlXPathContext *context = xmlXPathNewContext(start->doc);
    if (!context)
        return false;
    context->error =
        (xmlStructuredErrorFunc)ignore_error; /* Its arguments' types differ between releases. */
    context->opLimit = MAX_XPATH_OPERATIONS;
    xmlXPathObject *result = xmlXPathNodeEval(start, (const xmlChar *)xpath, context);
    const xmlNodeSet *nodes = result && result->type == XPATH_NODESET ? result->nodesetval : NULL;
    bool has_memory = true;
    for (int i = 0; has_memory && nodes && i < nodes->nodeNr; i++)
        if (nodes->nodeTab[i]->type == XML_ELEMENT_NODE)
            has_memory = append(memory, found, nodes->nodeTab[i]);
    xmlXPathFreeObject(result);
    xmlXPathFreeContext(context);
    return has_memory;
}

typedef struct {
    char before[MAX_SPLIT_PATH_BYTES], value[MAX_SPLIT_PATH_BYTES];
    char attribute[MAX_SPLIT_PATH_BYTES]; /* Empty if the value is a position. */
    const char *after;
} split_path;

/* With a function, a union or a named axis, the parts would not mean the same as the whole. */
static bool split(const char *xpath, split_path *parts)
{
    const char *condition = strchr(xpath, '[');
    if (!condition || condition == xpath || strlen(xpath) >= MAX_SPLIT_PATH_BYTES ||
        strchr(xpath, '|') || strcspn(xpath, "(:") < (size_t)(condition - xpath))
        return false;
    *parts = (split_path){0};
    memcpy(parts->before, xpath, (size_t)(condition - xpath));
    int length = 0;
    sscanf(condition, "[ %[0-9] ]%n", parts->value, &length);
    if (length == 0)
        sscanf(condition, "[ @%[A-Za-z_] = \"%[^\"]\" ]%n", parts->attribute, parts->value,
               &length);
    if (length == 0)
        sscanf(condition, "[ @%[A-Za-z_] = '%[^']' ]%n", parts->attribute, parts->value, &length);
    parts->after = condition + length;
    return length && (*parts->attribute || *parts->value != '0') &&
           (!*parts->after || *parts->after == '/');
}

static xdmf_elements *list_for(xdmf_documents *all, const void *owner, const char *attribute,
                               const char *value)
{
    return list_named(all, arena_format(&all->memory, "%p@%s=%s", owner, attribute, value),
                      &(bool){false});
}

/* A position counts among the children of one parent. */
static bool sort_by_position(xdmf_documents *all, const xdmf_elements *members, xmlNode *element)
{
    char text[32];
    snprintf(text, sizeof text, "%p", (void *)element->parent);
    xdmf_elements *siblings = list_for(all, members, "#parent", text);
    if (!siblings)
        return false;
    snprintf(text, sizeof text, "%zu", ++siblings->count);
    xdmf_elements *list = list_for(all, members, "", text);
    return list && append(&all->memory, list, element);
}

static bool sort_by_value(xdmf_documents *all, const xdmf_elements *members, const char *attribute,
                          xmlNode *element)
{
    xmlChar *value = xmlGetNoNsProp(element, (const xmlChar *)attribute);
    if (!value)
        return true;
    xdmf_elements *list = list_for(all, members, attribute, (const char *)value);
    xmlFree(value);
    return list && append(&all->memory, list, element);
}

static const xdmf_elements *select_from(xdmf_documents *all, xmlNode *start, const char *xpath);

static const xdmf_elements *meeting(xdmf_documents *all, xmlNode *start, const split_path *parts)
{
    const xdmf_elements *members = select_from(all, start, parts->before);
    const char *attribute = parts->attribute;
    bool is_new;
    bool has_memory =
        members &&
        list_named(all, arena_format(&all->memory, "%p@%s", (void *)members, attribute), &is_new);
    for (size_t i = 0; has_memory && is_new && i < members->count; i++)
        has_memory = *attribute ? sort_by_value(all, members, attribute, members->items[i])
                                : sort_by_position(all, members, members->items[i]);
    return has_memory ? list_for(all, members, attribute, parts->value) : NULL;
}

static const xdmf_elements *select_from(xdmf_documents *all, xmlNode *start, const char *xpath)
{
    bool is_new;
    xdmf_elements *found =
        list_named(all, arena_format(&all->memory, "%p %s", (void *)start, xpath), &is_new);
    if (!found || !is_new)
        return found;
    split_path parts;
    const bool is_split = split(xpath, &parts);
    const xdmf_elements *met = is_split ? meeting(all, start, &parts) : NULL;
    if (is_split && !met)
        return NULL;
    if (!met || (met->count > 1 && *parts.after)) /* Their descendants may overlap. */
        return evaluate(&all->memory, start, xpath, found) ? found : NULL;
    if (met->count && *parts.after) {
        const char *rest = arena_format(&all->memory, ".%s", parts.after);
        met = rest ? select_from(all, *met->items, rest) : NULL;
    }
    if (!met)
        return NULL;
    *found = *met;
    return found;
}

hblock_status xdmf_select(xdmf_documents *all, xmlDoc *document, const char *xpath,
                          xdmf_elements *found, hblock_error *error)
{
    const xdmf_elements *selected = select_from(all, (xmlNode *)document, xpath);
    if (!selected)
        return FAIL_MEMORY(error);
    *found = *selected;
    return HBLOCK_OK;
}

#include "store/xdmf/xdmf_documents.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/numbers.h"
#include "store/plain_file.h"

/* No entity is substituted and no DTD is loaded, so nothing outside the file is ever read. */
#define PARSING (XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOBLANKS)
#define MAX_XPATH_OPERATIONS 50000000

static hblock_status parse(plain_file file, const char *path, xmlDoc **document,
                           hblock_error *error)
{
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser)
        return FAIL_MEMORY(error);
    *document = xmlCtxtReadFd(parser, file.descriptor, NULL, NULL, PARSING);
    const xmlError *cause = xmlCtxtGetLastError(parser);
    const char *reason = cause && cause->message ? cause->message : "it is empty";
    if (!*document)
        error_set(error, HBLOCK_ERROR_FORMAT,
                  "%s: the XML is damaged or truncated at line %d: %.*s", path,
                  cause ? cause->line : 0, (int)strcspn(reason, "\n"), reason);
    xmlFreeParserCtxt(parser);
    return *document ? HBLOCK_OK : HBLOCK_ERROR_FORMAT;
}

hblock_status xdmf_load(xdmf_documents *all, const char *path, xmlDoc **document,
                        hblock_error *error)
{
    if ((*document = table_find(&all->by_path, path)))
        return HBLOCK_OK;
    char *kept = arena_copy(&all->memory, path, strlen(path));
    void **slot = kept ? table_slot(&all->memory, &all->by_path, kept) : NULL;
    xmlDoc **items =
        arena_grow(&all->memory, all->documents.items, all->documents.count, sizeof(xmlDoc *));
    if (!slot || !items)
        return FAIL_MEMORY(error);
    plain_file file;
    TRY(plain_file_open(path, &file, error));
    const hblock_status status =
        (all->bytes += file.size) > XDMF_MAX_BYTES
            ? FAIL(error, HBLOCK_ERROR_FORMAT, "%s: the XML is longer than the limit of 256 MiB",
                   path)
        : file.size == 0 ? FAIL(error, HBLOCK_ERROR_FORMAT, "%s: the file is empty", path)
                         : parse(file, path, document, error);
    close(file.descriptor);
    TRY(status);
    (*document)->_private = kept;
    *slot = (all->documents.items = items)[all->documents.count++] = *document;
    return HBLOCK_OK;
}

static void ignore_error(void)
{
}

static hblock_status evaluate(arena *memory, xmlDoc *document, const char *xpath,
                              xdmf_elements *found, hblock_error *error)
{
    xmlXPathContext *context = xmlXPathNewContext(document);
    if (!context)
        return FAIL_MEMORY(error);
    context->error =
        (xmlStructuredErrorFunc)ignore_error; /* Its arguments' types differ between releases. */
    context->opLimit = MAX_XPATH_OPERATIONS;
    xmlXPathObject *result = xmlXPathEval((const xmlChar *)xpath, context);
    const xmlNodeSet *nodes = result && result->type == XPATH_NODESET ? result->nodesetval : NULL;
    found->items = ARENA_NEW(memory, xmlNode *, nodes ? (size_t)nodes->nodeNr : 0);
    for (int i = 0; found->items && nodes && i < nodes->nodeNr; i++)
        if (nodes->nodeTab[i]->type == XML_ELEMENT_NODE)
            found->items[found->count++] = nodes->nodeTab[i];
    xmlXPathFreeObject(result);
    xmlXPathFreeContext(context);
    return found->items ? HBLOCK_OK : FAIL_MEMORY(error);
}

/* Every step may refer to the same geometry, and each search would pass over all steps. */
hblock_status xdmf_select(xdmf_documents *all, xmlDoc *document, const char *xpath,
                          xdmf_elements *found, hblock_error *error)
{
    const char *key = arena_format(&all->memory, "%p %s", (void *)document, xpath);
    void **slot = key ? table_slot(&all->memory, &all->selections, key) : NULL;
    if (slot && !*slot && (*slot = ARENA_NEW(&all->memory, xdmf_elements, 1)))
        TRY(evaluate(&all->memory, document, xpath, *slot, error));
    if (!slot || !*slot)
        return FAIL_MEMORY(error);
    *found = *(xdmf_elements *)*slot;
    return HBLOCK_OK;
}

/* Writers spell one file as a.h5, ./a.h5 and ././/a.h5, and it is to be scanned once. */
const char *xdmf_resolve(arena *memory, const xmlDoc *document, const char *name, size_t length)
{
    const char *own = document->_private;
    const int folder_length = *name == '/' ? 0 : (int)(strrchr(own, '/') + 1 - own);
    char *path = arena_format(memory, "%.*s%.*s", folder_length, own, (int)length, name),
         *end = path;
    for (const char *next = path; path && *next; next++) {
        while (*next == '/' && (next[1] == '/' || (next[1] == '.' && next[2] == '/')))
            next += next[1] == '/' ? 1 : 2;
        *end++ = *next;
    }
    if (path)
        *end = '\0';
    return path;
}

void xdmf_documents_free(xdmf_documents *all)
{
    for (size_t i = 0; i < all->documents.count; i++)
        xmlFreeDoc(all->documents.items[i]);
    arena_free(&all->memory);
}

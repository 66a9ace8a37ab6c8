#include "store/xdmf/xdmf_scan.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/numbers.h"
#include "store/paths.h"

/* No entity is substituted and no DTD is loaded, so nothing outside the file is ever read. */
#define PARSING (XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOBLANKS)

// NOLINTBEGIN(readability-non-const-parameter): libxml2 gives the type.
static void stop_at_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                           const xmlChar *system_id, xmlChar *contents)
// NOLINTEND(readability-non-const-parameter)
{
    (void)name, (void)type, (void)public_id, (void)system_id, (void)contents;
    xmlParserCtxt *parser = context;
    parser->_private = parser;
    xmlStopParser(parser);
}

/* Lifting libxml2's limit on a text's length also lifts its limits on entities. So a document that
 * turns out to have some is parsed again, with the limits. */
static hblock_status parse(plain_file file, const char *path, bool has_entities, xmlDoc **document,
                           hblock_error *error)
{
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser)
        return FAIL_MEMORY(error);
    if (!has_entities)
        parser->sax->entityDecl = stop_at_entity;
    lseek(file.descriptor, 0, SEEK_SET);
    *document = xmlCtxtReadFd(parser, file.descriptor, NULL, NULL,
                              PARSING | (has_entities ? 0 : XML_PARSE_HUGE));
    const bool met_entity = parser->_private;
    const xmlError *cause = xmlCtxtGetLastError(parser);
    const char *reason = cause && cause->message ? cause->message : "it is empty";
    if (!*document)
        error_set(error, HBLOCK_ERROR_FORMAT,
                  "%s: the XML is damaged or truncated%s at line %d: %.*s", path,
                  has_entities && file.size > XML_MAX_TEXT_LENGTH
                      ? ", or has a text beyond the limit of 10 MB for a sidecar with entities,"
                      : "",
                  cause ? cause->line : 0, (int)strcspn(reason, "\n"), reason);
    xmlFreeParserCtxt(parser);
    if (!met_entity)
        return *document ? HBLOCK_OK : HBLOCK_ERROR_FORMAT;
    xmlFreeDoc(*document);
    return parse(file, path, true, document, error);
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
                         : parse(file, path, false, document, error);
    close(file.descriptor);
    TRY(status);
    (*document)->_private = kept;
    *slot = (all->documents.items = items)[all->documents.count++] = *document;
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

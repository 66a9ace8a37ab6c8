/* GAMER's patches would pass for a field under the plain rules, so its files are refused. */
#include "catalog/dialect.h"

static bool recognises(const node *root)
{
    return node_find(root, "Info/KeyInfo") && node_find(root, "Tree/Corner");
}

static hblock_status interpret(builder *b)
{
    return FAIL(b->error, HBLOCK_ERROR_FORMAT, "it is a GAMER file, which is not supported");
}

const dialect gamer_dialect = {"GAMER", .recognises = recognises, .interpret = interpret};

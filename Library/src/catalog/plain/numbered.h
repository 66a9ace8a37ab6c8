/* Which numbered groups and datasets are time steps, and not levels, blocks or species. */
#ifndef HBLOCK_CATALOG_PLAIN_NUMBERED_H
#define HBLOCK_CATALOG_PLAIN_NUMBERED_H

#include "catalog/builder.h"

typedef struct {
    double number;
    const char *label; /* What the name says beside that it is a step: "rho" of rho_0010, or "". */
} step_name;

/* `families` starts zeroed, and remembers the verdicts for one file. */
bool is_numbered_step(builder *b, table *families, const node *object, step_name *name);

#endif

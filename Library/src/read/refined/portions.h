/* Reading parts of patches into scratch memory, a batch at a time. */
#ifndef HBLOCK_READ_REFINED_PORTIONS_H
#define HBLOCK_READ_REFINED_PORTIONS_H

#include "read/component.h"

#define MAX_PORTIONS 1024

typedef struct {
    const patch *from;
    box_memory cells; /* The caller sets the box, and the read the rest. */
} portion;

/* The scratch memory that the portion takes. */
int64_t portion_bytes(const component_read *read, const portion *part);
/* `scratch` has room for all. The values get the read's type. */
hblock_status read_portions(const component_read *read, portion parts[], size_t count,
                            char *scratch, hblock_error *error);

#endif

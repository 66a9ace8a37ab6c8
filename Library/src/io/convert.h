#ifndef HBLOCK_IO_CONVERT_H
#define HBLOCK_IO_CONVERT_H

#include "base/box.h"
#include "catalog/model.h"

/*
 * A source's stored values were put at the start of their places, which may be wider. This turns
 * them into the variable's values. `place` starts at the source's first component.
 */
void finish_values(const source *from, hblock_type type, view place, int threads);

#endif

#include "catalog/dialect.h"

#include "base/numbers.h"
#include "catalog/refined/block_lists.h"

/* The first that recognises a file gets it. */
#define DIALECTS(X) \
    X(xdmf)         \
    X(stated_grid)  \
    X(plotfile)     \
    X(ome)          \
    X(h5block)      \
    X(openpmd)      \
    X(vtkhdf_amr)   \
    X(vtkhdf)       \
    X(flash)        \
    X(athena)       \
    X(parthenon)    \
    X(chombo)       \
    X(gamer)        \
    X(carpet)       \
    X(wabbit)       \
    X(gdf)          \
    X(imaris)       \
    X(bdv)          \
    X(fms)          \
    X(nemo)         \
    X(roms)         \
    X(bout)         \
    X(cholla)       \
    X(wrf)          \
    X(ioapi)        \
    X(unstructured) \
    X(dream3d)      \
    X(emd)          \
    X(fides)        \
    X(minc)         \
    X(neon)         \
    X(oceananigans) \
    X(odim)         \
    X(osiris)       \
    X(pflotran)     \
    X(psc)

#define DECLARE(name) extern const dialect name##_dialect;
#define LIST(name) &name##_dialect,

DIALECTS(DECLARE)

const dialect *dialect_of(const node *root)
{
    static const dialect *const known[] = {DIALECTS(LIST)};
    static const dialect none = {.interpret = interpret_blocks_or_plain};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i]->recognises(root))
            return known[i];
    return &none;
}

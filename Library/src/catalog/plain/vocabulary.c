/* A name such as all_start, domainSize or x1min is a run of the words below, and of no others. */
#include "catalog/plain/statements.h"

#include "base/numbers.h"
#include "catalog/words.h"

enum { ENDS = QUANTITIES, SIZE, HALO, ON_X, ON_Y, ON_Z, FILLER };

#define BIT(kind) (1U << (kind))

static const struct {
    int kind;
    unsigned traits;
    const char *words;
} vocabulary[] = {
    {ORIGIN, 0, "origin start begin lo low lower left lowerleft"},
    {ORIGIN, IS_VAGUE, "min mins minimum ll"},
    {ORIGIN, AS_STORED, "offset"},
    {UPPER, 0, "end stop hi high upper right upperright"},
    {UPPER, IS_VAGUE, "max maxs maximum ur"},
    {UPPER_LEFT, 0, "ul upperleft topleft"},
    {LENGTH, 0, "length lengths len l"},
    {ENDS, 0, "bounds extent extents"},
    {ENDS, IS_VAGUE, "range lim lims limits"},
    {SPACING, 0, "spacing spacings delta"},
    {SPACING, OF_SPACE, "cellsize cellwidth pixelsize voxelsize"},
    {SPACING, IS_VAGUE, "d"},
    {SPACING, IS_WEAK, "step scale inc increment res"},
    {SPACING, AS_STORED, "resolution"},
    {COUNT, 0, "n num number count counts points npts nodes ngrid nxnynz"},
    {COUNT, OF_CELLS, "cell cells zones"},
    {COUNT, OF_CELLS | X_SLOWEST, "numcells"},
    {SIZE, 0, "size dims dimensions"},
    {HALO, 0, "ghost ghosts nghost nghosts halo halos guard guards nguard ng ngc"},
    {HALO_BELOW, 0, "dm"},
    {HALO_ABOVE, 0, "dp"},
    {CELL_MATRIX, X_SLOWEST, "lattice latticevectors cellvectors cellmatrix unitcell"},
    {ON_X, OF_SPACE, "x x1"},
    {ON_Y, OF_SPACE, "y x2"},
    {ON_Z, OF_SPACE, "z x3"},
    {FILLER, OF_SPACE, "domain grid mesh box prob xyz"},
    {FILLER, 0,
     "all global total tot sim simulation physical phys vs of bound corner edge coord coords "
     "position point layers width"}};

/* The row of the longest word that starts the text, or -1. */
static int first_word(const char *text, size_t *length)
{
    int found = -1;
    *length = 0;
    for (size_t row = 0; row < COUNT_OF(vocabulary); row++)
        for (const char *at = vocabulary[row].words; *at; at += *at == ' ') {
            const size_t own = strcspn(at, " ");
            if (*at == *text && own > *length && strncmp(at, text, own) == 0) {
                *length = own;
                found = (int)row;
            }
            at += own;
        }
    return found;
}

/* The one quantity that several words make together, or -1. */
static int combine(unsigned kinds, bool is_integer, unsigned *traits)
{
    if (kinds & BIT(HALO)) {
        kinds &= ~(BIT(HALO) | BIT(COUNT) | BIT(SIZE));
        *traits |= kinds ? 0 : BOTH_ENDS;
        return kinds == BIT(UPPER) ? HALO_ABOVE : kinds & ~BIT(ORIGIN) ? -1 : HALO_BELOW;
    }
    if (kinds == BIT(SIZE))
        return !is_integer ? LENGTH : *traits & OF_SPACE ? COUNT : INNER_SIZE;
    if (kinds == BIT(ENDS)) {
        *traits |= IS_PAIRS;
        return ORIGIN;
    }
    if (kinds & (BIT(ORIGIN) | BIT(UPPER)))
        kinds &= ~BIT(ENDS);
    return __builtin_popcount(kinds) == 1 ? __builtin_ctz(kinds) : -1;
}

bool understand(const char *name, bool is_integer, statement *said)
{
    const word whole = word_of(name);
    said->traits = OF_SPACE;
    if (is_integer && name[0] == 'H' && word_in(whole, "hx hy hz")) {
        said->meant = (meaning){HALO_BELOW, whole.text[1] - 'x'};
        said->traits |= BOTH_ENDS;
        return true;
    }
    if (find_meaning(name, &said->meant)) {
        said->traits |= word_in(whole, "elementsizeum") ? AS_STORED : 0;
        return true;
    }
    unsigned kinds = 0;
    int axis = ALL_AXES;
    said->traits = 0;
    size_t length;
    for (const char *at = whole.text; *at; at += length) {
        const int row = first_word(at, &length), kind = row < 0 ? FILLER : vocabulary[row].kind;
        /* Lx is a length, but xl may be the left end. */
        if (row < 0 || (axis >= 0 && (length == 1 || (kind >= ON_X && kind <= ON_Z))))
            return false;
        said->traits |= vocabulary[row].traits;
        if (kind < ON_X)
            kinds |= BIT(kind);
        else if (kind != FILLER)
            axis = kind - ON_X;
    }
    const int what = combine(kinds, is_integer, &said->traits);
    if (what >= 0)
        said->meant = (meaning){(quantity)what, axis};
    return what >= 0;
}

#include "read/curved/curved.h"

#include <math.h>

/* As WRF has it. */
#define GRAVITY 9.81

static double stretching(const curve *bent, double s)
{
    if (bent->a == 0)
        return s;
    return (1 - bent->b) * sinh(bent->a * s) / sinh(bent->a) +
           bent->b * (tanh(bent->a * (s + 0.5)) / (2 * tanh(bent->a / 2)) - 0.5);
}

double height_of(const curve *bent, const double terms[TERM_COUNT])
{
    /* Models leave the surface out on land, where the floor still has a place. */
    const double eta = isnan(terms[TERM_ETA]) ? 0 : terms[TERM_ETA];
    const double s = terms[TERM_S], c = terms[TERM_C], depth = terms[TERM_DEPTH],
                 critical = bent->depth_c;
    switch (bent->height) {
    case HEIGHT_GEOPOTENTIAL:
        return (terms[TERM_Z] + terms[TERM_BASE]) / GRAVITY;
    case HEIGHT_HYBRID:
        return s + c * depth;
    case HEIGHT_OCEAN_SIGMA:
        return eta + s * (depth + eta);
    case HEIGHT_OCEAN_S:
        return eta * (1 + s) + critical * s + (depth - critical) * stretching(bent, s);
    case HEIGHT_OCEAN_G1: {
        const double at_rest = critical * s + (depth - critical) * c;
        return at_rest + eta * (1 + at_rest / depth);
    }
    case HEIGHT_OCEAN_G2:
        return eta + (eta + depth) * (critical * s + depth * c) / (critical + depth);
    default:
        return terms[TERM_Z];
    }
}

// What the reader and its filters tell VTK's pipeline, and what they learn from it.
#ifndef HaloBlockUpdate_h
#define HaloBlockUpdate_h

#include "front/haloblock_front.h"

class vtkAlgorithm;
class vtkInformation;

namespace haloblock
{

struct Placement {
    const double *Origin, *Spacing, *Direction;
};

/** Gives the port a data object of that kind, unless it has one. */
void ProvideOutput(vtkInformation *port, hblock_output_kind kind);
/** `wholeExtent` may be null. */
void Announce(vtkInformation *port, const int *wholeExtent, Placement placement,
              const double *times, int timeCount);
/** It has no extent and no options. */
hblock_update UpdateOf(vtkInformation *port);
/** Shows the costs, the warnings and any error. */
void Report(vtkAlgorithm *source, const hblock_output &result, const hblock_error &outcome,
            int rank);

} // namespace haloblock

#endif

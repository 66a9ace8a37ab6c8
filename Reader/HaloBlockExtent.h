// What the filters after the reader ask of its extent.
#ifndef HaloBlockExtent_h
#define HaloBlockExtent_h

#include "HaloBlockConsumers.h"

namespace haloblock
{

/**
 * Whether the port's update extent is the wish of a filter that reads the port itself. One that
 * only passes on a later filter's wish may need more than it says, as a gradient or a mean does.
 */
bool IsAskedDirectly(vtkInformation *port);

/** The pipeline keeps the last update extent for requests that name none. This makes it whole. */
void ForgetUpdateExtent(vtkInformation *port);

} // namespace haloblock

#endif

// Finds the filters after a reader.
#ifndef HaloBlockConsumers_h
#define HaloBlockConsumers_h

#include <vtkCommand.h>

#include <vector>

class vtkAlgorithm;
class vtkInformation;

namespace haloblock
{

/** A source raises it when a filter is connected anywhere after it, or changes its reach. */
constexpr unsigned long ConnectedEvent = vtkCommand::UserEvent + 4821;

/**
 * VTK's own list of a port's consumers keeps pointers to filters that have been deleted. So each
 * filter is taken off that list as it connects, while it surely lives, and is held weakly. Its own
 * ports are then watched in turn. A port that already has consumers cannot be watched.
 */
void Watch(vtkInformation *port);
bool IsWatched(vtkInformation *port);
/** They include the filter that is just being connected. */
std::vector<vtkAlgorithm *> ConsumersOf(vtkInformation *port);

/** Whether all ports downstream are watched. */
bool SeesAllAfter(vtkAlgorithm *source);

/** ParaView puts one of these after every source, and connects the user's filters to that. */
bool IsPostFilter(vtkAlgorithm *filter);

} // namespace haloblock

#endif

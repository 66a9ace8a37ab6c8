// Finds the filters that read a port.
#ifndef HaloBlockConsumers_h
#define HaloBlockConsumers_h

#include <vtkCommand.h>
#include <vtkWeakPointer.h>

#include <vector>

class vtkAlgorithm;
class vtkInformation;

namespace haloblock
{

/**
 * VTK's own list of a port's consumers keeps pointers to filters that have been deleted. So each
 * filter is taken off that list as it connects, while it surely lives, and is held weakly here.
 */
class Consumers : public vtkCommand
{
public:
    static Consumers *New()
    {
        return new Consumers;
    }

    /** Watches a port that has no consumers yet, and the post filters that connect to it. */
    void Watch(vtkInformation *port);
    /** Whether the port's consumers are known. */
    bool Knows(vtkInformation *port);
    std::vector<vtkAlgorithm *> Of(vtkInformation *port) const;

    void Execute(vtkObject *port, unsigned long event, void *key) override;

private:
    std::vector<vtkWeakPointer<vtkAlgorithm>> Filters;
};

/** ParaView puts one of these after every source, and connects the user's filters to that. */
bool IsPostFilter(vtkAlgorithm *filter);

} // namespace haloblock

#endif

#include "HaloBlockExtent.h"

#include <algorithm>

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace haloblock
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

static bool IsAskedForPart(vtkInformation *port)
{
    const int *whole = port->Get(Pipeline::WHOLE_EXTENT()),
              *asked = port->Get(Pipeline::UPDATE_EXTENT());
    return whole && asked && !std::equal(whole, whole + 6, asked);
}

bool IsAskedDirectly(vtkInformation *port)
{
    for (vtkAlgorithm *filter : ConsumersOf(port))
        for (int i = 0; i < filter->GetNumberOfOutputPorts(); i++) {
            vtkInformation *next = filter->GetOutputInformation(i);
            if (IsPostFilter(filter) ? !IsAskedDirectly(next) : IsAskedForPart(next))
                return false;
        }
    return IsWatched(port) && port->Has(Pipeline::UPDATE_EXTENT());
}

void ForgetUpdateExtent(vtkInformation *port)
{
    if (IsAskedForPart(port))
        port->Set(Pipeline::UPDATE_EXTENT(), port->Get(Pipeline::WHOLE_EXTENT()), 6);
    for (vtkAlgorithm *filter : ConsumersOf(port))
        if (IsPostFilter(filter))
            ForgetUpdateExtent(filter->GetOutputInformation(0));
}

} // namespace haloblock

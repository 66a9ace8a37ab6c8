#include "HaloBlockExtent.h"

#include <algorithm>
#include <vector>

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace haloblock
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

static std::vector<vtkExecutive *> Consumers(vtkInformation *port)
{
    vtkExecutive **first = vtkExecutive::CONSUMERS()->GetExecutives(port);
    return {first, first + vtkExecutive::CONSUMERS()->Length(port)};
}

// ParaView puts one of these after every source, and connects the user's filters to that.
static bool IsPostFilter(vtkExecutive *consumer)
{
    return consumer->GetAlgorithm()->IsA("vtkPVPostFilter");
}

static bool IsAskedForPart(vtkInformation *port)
{
    const int *whole = port->Get(Pipeline::WHOLE_EXTENT()),
              *asked = port->Get(Pipeline::UPDATE_EXTENT());
    return whole && asked && !std::equal(whole, whole + 6, asked);
}

bool IsAskedDirectly(vtkInformation *port)
{
    for (vtkExecutive *consumer : Consumers(port))
        for (int i = 0; i < consumer->GetNumberOfOutputPorts(); i++) {
            vtkInformation *next = consumer->GetOutputInformation(i);
            if (IsPostFilter(consumer) ? !IsAskedDirectly(next) : IsAskedForPart(next))
                return false;
        }
    return port->Has(Pipeline::UPDATE_EXTENT());
}

void ForgetUpdateExtent(vtkInformation *port)
{
    if (IsAskedForPart(port))
        port->Set(Pipeline::UPDATE_EXTENT(), port->Get(Pipeline::WHOLE_EXTENT()), 6);
    for (vtkExecutive *consumer : Consumers(port))
        if (IsPostFilter(consumer))
            ForgetUpdateExtent(consumer->GetOutputInformation(0));
}

} // namespace haloblock

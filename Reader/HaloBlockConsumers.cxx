#include "HaloBlockConsumers.h"

#include <vtkAlgorithm.h>
#include <vtkExecutive.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortVectorKey.h>

#include <algorithm>

namespace haloblock
{

bool IsPostFilter(vtkAlgorithm *filter)
{
    return filter->IsA("vtkPVPostFilter");
}

// A list that was filled while nobody watched may hold dead filters, so it is never read.
void Consumers::Watch(vtkInformation *port)
{
    if (!Knows(port) && !port->Has(vtkExecutive::CONSUMERS()))
        port->AddObserver(ModifiedEvent, this);
}

bool Consumers::Knows(vtkInformation *port)
{
    return port->HasObserver(ModifiedEvent, this);
}

// Only the first entry of an empty list raises this event, so the list is emptied each time.
void Consumers::Execute(vtkObject *caller, unsigned long, void *key)
{
    auto *port = static_cast<vtkInformation *>(caller);
    if (key != vtkExecutive::CONSUMERS() || !port->Has(vtkExecutive::CONSUMERS()))
        return;
    vtkAlgorithm *filter = vtkExecutive::CONSUMERS()->GetExecutives(port)[0]->GetAlgorithm();
    port->Remove(vtkExecutive::CONSUMERS());
    const auto isNeedless = [filter](vtkAlgorithm *known) { return !known || known == filter; };
    Filters.erase(std::remove_if(Filters.begin(), Filters.end(), isNeedless), Filters.end());
    Filters.emplace_back(filter);
    if (IsPostFilter(filter))
        Watch(filter->GetOutputInformation(0));
}

static bool Reads(vtkAlgorithm *filter, vtkInformation *port)
{
    for (int input = 0; input < filter->GetNumberOfInputPorts(); input++)
        for (int i = 0; i < filter->GetNumberOfInputConnections(input); i++)
            if (filter->GetInputInformation(input, i) == port)
                return true;
    return false;
}

std::vector<vtkAlgorithm *> Consumers::Of(vtkInformation *port) const
{
    std::vector<vtkAlgorithm *> found;
    for (vtkAlgorithm *filter : Filters)
        if (filter && Reads(filter, port))
            found.push_back(filter);
    return found;
}

} // namespace haloblock

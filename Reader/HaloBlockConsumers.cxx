#include "HaloBlockConsumers.h"

#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkExecutive.h>
#include <vtkInformation.h>
#include <vtkInformationExecutivePortKey.h>
#include <vtkInformationExecutivePortVectorKey.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkNew.h>
#include <vtkWeakPointer.h>

#include <algorithm>

namespace haloblock
{
namespace
{

vtkInformationObjectBaseKey *WatcherKey()
{
    static auto *const key = new vtkInformationObjectBaseKey("WATCHER", "HaloBlock");
    return key;
}

vtkAlgorithm *ProducerOf(vtkInformation *port)
{
    vtkExecutive *producer = vtkExecutive::PRODUCER()->GetExecutive(port);
    return producer ? producer->GetAlgorithm() : nullptr;
}

// Tells all that lies upstream, so that a reader can guard the new filter.
void TellSources(vtkInformation *port)
{
    vtkAlgorithm *source = ProducerOf(port);
    if (!source || !IsWatched(port))
        return;
    source->InvokeEvent(ConnectedEvent);
    for (int input = 0; input < source->GetNumberOfInputPorts(); input++)
        for (int i = 0; i < source->GetNumberOfInputConnections(input); i++)
            if (vtkInformation *earlier = source->GetInputInformation(input, i))
                TellSources(earlier);
}

class Watcher : public vtkCommand
{
public:
    static Watcher *New()
    {
        return new Watcher;
    }

    // Only the first entry of an empty list raises this event, so the list is emptied each time.
    void Execute(vtkObject *caller, unsigned long, void *key) override
    {
        auto *port = static_cast<vtkInformation *>(caller);
        if (key != vtkExecutive::CONSUMERS() || !port->Has(vtkExecutive::CONSUMERS()))
            return;
        vtkAlgorithm *filter = vtkExecutive::CONSUMERS()->GetExecutives(port)[0]->GetAlgorithm();
        port->Remove(vtkExecutive::CONSUMERS());
        const auto isNeedless = [filter](vtkAlgorithm *known) { return !known || known == filter; };
        Filters.erase(std::remove_if(Filters.begin(), Filters.end(), isNeedless), Filters.end());
        Filters.emplace_back(filter);
        for (int i = 0; i < filter->GetNumberOfOutputPorts(); i++)
            Watch(filter->GetOutputInformation(i));
        Connecting = filter;
        TellSources(port);
        Connecting = nullptr;
    }

    std::vector<vtkWeakPointer<vtkAlgorithm>> Filters;
    vtkWeakPointer<vtkAlgorithm> Connecting; // It does not show its new input yet.
};

bool Reads(vtkAlgorithm *filter, vtkInformation *port)
{
    for (int input = 0; input < filter->GetNumberOfInputPorts(); input++)
        for (int i = 0; i < filter->GetNumberOfInputConnections(input); i++)
            if (filter->GetInputInformation(input, i) == port)
                return true;
    return false;
}

} // namespace

void Watch(vtkInformation *port)
{
    // A writer's proxy joins its own filters first, and deletes them together.
    const int known = vtkExecutive::CONSUMERS()->Length(port);
    if (IsWatched(port) || (known && known > ProducerOf(port)->IsA("vtkPassSelectedArrays")))
        return;
    const vtkNew<Watcher> watcher;
    port->Set(WatcherKey(), watcher);
    port->AddObserver(vtkCommand::ModifiedEvent, watcher);
    watcher->Execute(port, vtkCommand::ModifiedEvent, vtkExecutive::CONSUMERS());
}

bool IsWatched(vtkInformation *port)
{
    return port->Has(WatcherKey());
}

std::vector<vtkAlgorithm *> ConsumersOf(vtkInformation *port)
{
    std::vector<vtkAlgorithm *> found;
    if (const auto *watcher = static_cast<Watcher *>(port->Get(WatcherKey())))
        for (vtkAlgorithm *filter : watcher->Filters)
            if (filter && (filter == watcher->Connecting || Reads(filter, port)))
                found.push_back(filter);
    return found;
}

bool SeesAllAfter(vtkAlgorithm *source)
{
    for (int i = 0; i < source->GetNumberOfOutputPorts(); i++) {
        const std::vector<vtkAlgorithm *> filters = ConsumersOf(source->GetOutputInformation(i));
        if (!IsWatched(source->GetOutputInformation(i)) ||
            !std::all_of(filters.begin(), filters.end(), SeesAllAfter))
            return false;
    }
    return true;
}

bool IsPostFilter(vtkAlgorithm *filter)
{
    return filter->IsA("vtkPVPostFilter");
}

} // namespace haloblock

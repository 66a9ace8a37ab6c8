// On the client: stretches what is shown of a reader, and keeps it in view when its type changes.
#include "HaloBlockCall.h"
#include "front/haloblock_front.h"

#include <vtkCallbackCommand.h>
#include <vtkClientServerInterpreterInitializer.h>
#include <vtkDataObject.h>
#include <vtkNew.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVClassNameInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkProcessModule.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>

#include <cmath>
#include <map>
#include <set>
#include <string>

namespace
{

template <void (*Callback)(vtkObject *, unsigned long, void *, void *)> vtkCommand *CommandFor()
{
    static const vtkNew<vtkCallbackCommand> command;
    command->SetCallback(Callback);
    return command;
}

void Observe(vtkObject *subject, unsigned long event, vtkCommand *command)
{
    if (!subject->HasObserver(event, command))
        subject->AddObserver(event, command);
}

const char *KindOf(vtkSMProxy *representation)
{
    return vtkSMPropertyHelper(representation, "Representation").GetAsString();
}

vtkSMSourceProxy *SourceOf(vtkSMProxy *representation)
{
    return static_cast<vtkSMSourceProxy *>(
        vtkSMPropertyHelper(representation, "Input").GetAsProxy());
}

std::string OutputClassOf(vtkSMProxy *source)
{
    vtkNew<vtkPVClassNameInformation> found;
    found->SetPortNumber(0);
    source->GatherInformation(found);
    return found->GetVTKClassName() ? found->GetVTKClassName() : "";
}

std::set<vtkSMProxy *> ConsumersOf(vtkSMProxy *proxy)
{
    std::set<vtkSMProxy *> found;
    for (unsigned i = 0; i < proxy->GetNumberOfConsumers(); i++)
        found.insert(proxy->GetConsumerProxy(i));
    found.erase(nullptr); // One that has been deleted.
    return found;
}

void FindRepresentations(vtkSMProxy *source, std::set<vtkSMProxy *> &found)
{
    for (vtkSMProxy *next : ConsumersOf(source)) {
        if (next->IsA("vtkSMPVRepresentationProxy"))
            found.insert(next);
        else if (next->GetXMLGroup() && next->GetXMLGroup() == std::string("filters"))
            FindRepresentations(next, found);
    }
}

// It leaves a scale that the user has changed. The data keeps the file's numbers.
void Stretch(vtkSMProxy *shown)
{
    if (!shown || !shown->IsA("vtkSMPVRepresentationProxy") || !shown->GetProperty("Scale") ||
        !SourceOf(shown) || shown->GetSessionProxyManager()->GetInLoadXMLState())
        return;
    vtkPVArrayInformation *found = SourceOf(shown)->GetDataInformation()->GetArrayInformation(
        HBLOCK_STRETCH_NAME, vtkDataObject::FIELD);
    const char *noted = shown->GetAnnotation(HBLOCK_STRETCH_NAME);
    const double before = noted ? std::exp2(std::strtol(noted, nullptr, 10)) : 1,
                 wanted = found ? found->GetComponentRange(0)[1] : 1;
    vtkSMPropertyHelper scale(shown, "Scale");
    if (wanted == before || scale.GetDoubleArray() != std::vector<double>{1, 1, before})
        return;
    scale.Set(2, wanted);
    shown->SetAnnotation(HBLOCK_STRETCH_NAME, std::to_string(std::ilogb(wanted)).c_str());
    shown->UpdateVTKObjects();
}

bool IsNamed(vtkSMProxy *proxy, const std::string &name)
{
    return proxy && proxy->GetXMLName() && proxy->GetXMLName() == name;
}

bool FollowsSlice(vtkSMProxy *proxy)
{
    while (proxy && !IsNamed(proxy, "HaloBlockSlice"))
        proxy = proxy->GetProperty("Input") ? SourceOf(proxy) : nullptr;
    return proxy != nullptr;
}

// A slice is NaN outside the mesh. Each colour map is set once, so that the user may set it back.
void HideOutside(vtkObject *caller, unsigned long, void *, void *)
{
    vtkSMProxy *colours =
        vtkSMPropertyHelper(static_cast<vtkSMProxy *>(caller), "LookupTable", true).GetAsProxy();
    if (!colours || colours->HasAnnotation("HaloBlockSlice"))
        return;
    colours->SetAnnotation("HaloBlockSlice", "seen");
    vtkSMPropertyHelper(colours, "NanOpacity").Set(0.0);
    colours->UpdateVTKObjects();
}

// When data gains or loses blocks, ParaView 6 drops its geometry just after a view's update.
void UpdateAgain(vtkObject *caller, unsigned long, void *, void *)
{
    auto *view = static_cast<vtkSMProxy *>(caller);
    view->RemoveObserver(CommandFor<UpdateAgain>());
    for (unsigned i = 0; i < view->GetNumberOfProducers(); i++)
        Stretch(view->GetProducerProxy(i));
    view->MarkDirty(view);
    haloblock::Call(view, "Update");
}

void KeepInView(vtkObject *caller, unsigned long, void *, void *)
{
    std::set<vtkSMProxy *> representations;
    FindRepresentations(static_cast<vtkSMProxy *>(caller), representations);
    std::map<vtkSMProxy *, std::string> classBefore;
    for (vtkSMProxy *shown : representations) {
        if (!hblock_still_draws(KindOf(shown), "", nullptr))
            classBefore[shown] = OutputClassOf(SourceOf(shown));
        for (vtkSMProxy *view : ConsumersOf(shown))
            if (view->IsA("vtkSMViewProxy"))
                Observe(view, vtkCommand::UpdateDataEvent, CommandFor<UpdateAgain>());
    }
    for (const auto &choosy : classBefore) {
        vtkSMProxy *shown = choosy.first;
        SourceOf(shown)->UpdatePipelineInformation();
        if (!hblock_still_draws(KindOf(shown), choosy.second.c_str(),
                                OutputClassOf(SourceOf(shown)).c_str())) {
            vtkSMPropertyHelper(shown, "Representation").Set("Surface");
            shown->UpdateVTKObjects();
        }
    }
}

void NoticeProxy(vtkObject *, unsigned long, void *, void *details)
{
    vtkSMProxy *added =
        static_cast<vtkSMProxyManager::RegisteredProxyInformation *>(details)->Proxy;
    if (IsNamed(added, "HaloBlockReader") || IsNamed(added, "HaloBlockSlice") ||
        IsNamed(added, "HaloBlockProjection"))
        Observe(added, vtkCommand::UpdateEvent, CommandFor<KeepInView>());
    if (added && added->IsA("vtkSMPVRepresentationProxy") && FollowsSlice(added)) {
        Observe(added, vtkCommand::UpdateEvent, CommandFor<HideOutside>());
        HideOutside(added, 0, nullptr, nullptr);
    }
    Stretch(added);
}

// It runs for each interpreter, by which time ParaView knows what kind of process this is.
void WatchForReaders(vtkClientServerInterpreter *)
{
    const auto process = vtkProcessModule::GetProcessType();
    if (process == vtkProcessModule::PROCESS_CLIENT || process == vtkProcessModule::PROCESS_BATCH)
        Observe(vtkSMProxyManager::GetProxyManager(), vtkCommand::RegisterEvent,
                CommandFor<NoticeProxy>());
}

__attribute__((constructor)) void Announce()
{
    vtkClientServerInterpreterInitializer::GetInitializer()->RegisterCallback(WatchForReaders);
}

} // namespace

#include "HaloBlockGuards.h"

#include "HaloBlockCall.h"
#include "HaloBlockChanges.h"
#include "HaloBlockConsumers.h"
#include "HaloBlockInput.h"
#include "HaloBlockRanks.h"
#include "vtkHaloBlockReader.h"

#include <vtkCompositeDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationDoubleKey.h>
#include <vtkInformationIntegerKey.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkVersionMacros.h>

#include <array>

namespace haloblock
{
namespace
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkHaloBlockReader *ReaderBehind(vtkAlgorithm *source)
{
    auto *found = vtkHaloBlockReader::SafeDownCast(source);
    for (int input = 0; source && input < source->GetNumberOfInputPorts(); input++)
        for (int i = 0; !found && i < source->GetNumberOfInputConnections(input); i++)
            found = ReaderBehind(source->GetInputAlgorithm(input, i));
    return found;
}

// What one input was before the filter started.
struct Original {
    vtkSmartPointer<vtkInformation> Port;
    Data Contents;
    bool HasWholeExtent;
    std::array<int, 6> WholeExtent;
    bool RestoresMarks;
    std::string Expression;
};

class Guard : public vtkCommand
{
public:
    explicit Guard(const hblock_guard &rule) : Rule(rule)
    {
    }

    // The events nest when the pipeline runs a filter once for each block.
    void Execute(vtkObject *caller, unsigned long event, void *) override
    {
        auto *filter = static_cast<vtkAlgorithm *>(caller);
        if (event == ModifiedEvent && ReaderBehind(filter))
            ReaderBehind(filter)->InvokeEvent(ConnectedEvent);
        if (event == StartEvent && Depth++ == 0)
            for (int i = 0; i < filter->GetNumberOfInputConnections(0); i++)
                Replace(filter, i);
        if (event == EndEvent && Depth > 0 && --Depth == 0)
            for (; !Originals.empty(); Originals.pop_back())
                Restore(filter, Originals.back());
    }

private:
    void Replace(vtkAlgorithm *filter, int connection);
    Data TakeStep(vtkAlgorithm *filter, vtkHaloBlockReader *reader, hblock_guard_request request,
                  vtkDataObject *data);
    static void Restore(vtkAlgorithm *filter, const Original &original);

    const hblock_guard &Rule;
    std::vector<Original> Originals;
    int Depth = 0;
};

Data Guard::TakeStep(vtkAlgorithm *filter, vtkHaloBlockReader *reader, hblock_guard_request request,
                     vtkDataObject *data)
{
    Original &original = Originals.back();
    request.is_composite = vtkCompositeDataSet::SafeDownCast(data);
    request.is_structured = data->GetExtentType() == VTK_3D_EXTENT;
    const hblock_guard_needs needs = hblock_guard_step_needs(&request);
    original.RestoresMarks |= request.step == HBLOCK_RESTORE_MARKS;
    if (request.step == HBLOCK_KEEP_TO_BLOCK && request.is_structured)
        filter->GetOutputInformation(0)->Set(
            Pipeline::UPDATE_EXTENT(), data->GetInformation()->Get(vtkDataObject::DATA_EXTENT()),
            6);
    if (needs == HBLOCK_NEEDS_NOTHING || request.step >= HBLOCK_KEEP_TO_BLOCK)
        return data;
    const hblock_output &read = *hblock_reader_output(reader->GetLibraryReader());
    if (request.step == HBLOCK_SEND_TO_LAST)
        return SentToLast(data, ControllerOf(read.piece, read.pieces));
    if (request.step >= HBLOCK_MERGE)
        return request.step == HBLOCK_MERGE ? Merged(data) : AsMultiblock(data);

    const Ranks ranks(read.piece, read.pieces,
                      needs == HBLOCK_NEEDS_RANKS &&
                          hblock_reader_contents(reader->GetLibraryReader())->may_communicate);
    InputBlocks blocks(data, needs == HBLOCK_NEEDS_MARKS);
    request.input = blocks.Input(ranks.Error);
    hblock_changes *changes = nullptr;
    hblock_error error;
    if (hblock_changes_create(reader->GetLibraryReader(), ranks.Comm, &request, &changes, &error) !=
        HBLOCK_OK) {
        vtkErrorWithObjectMacro(filter, << error.message);
        return data;
    }
    if (changes->warning && hblock_comm_rank(ranks.Comm) == 0)
        vtkWarningWithObjectMacro(reader, << changes->warning);
    if (changes->expression && !original.Expression.assign(request.answers[0]).empty())
        Call(filter, "SetExpression", changes->expression);
    if (changes->has_whole_extent)
        original.Port->Set(Pipeline::WHOLE_EXTENT(), changes->whole_extent, 6);
    Data changed = Changed(data, *changes);
    hblock_changes_destroy(&changes);
    return changed;
}

void Guard::Replace(vtkAlgorithm *filter, int connection)
{
    vtkInformation *port = filter->GetInputInformation(0, connection);
    vtkHaloBlockReader *reader = ReaderBehind(filter->GetInputAlgorithm(0, connection));
    Data data = vtkDataObject::GetData(port);
    if (!reader || !data)
        return;
    hblock_guard_request request = {};
    std::string answers[2];
    for (int i = 0; i < 2; i++)
        request.answers[i] =
            (answers[i] = Rule.questions[i] ? Call(filter, Rule.questions[i]) : "").c_str();
    Originals.push_back({port, data, port->Has(Pipeline::WHOLE_EXTENT()) != 0, {}, false, ""});
    if ((request.has_whole_extent = Originals.back().HasWholeExtent))
        port->Get(Pipeline::WHOLE_EXTENT(), request.whole_extent);
    std::copy_n(request.whole_extent, 6, Originals.back().WholeExtent.begin());
    for (const hblock_guard_step step : Rule.steps)
        if ((request.step = step) != HBLOCK_NO_STEP)
            data = TakeStep(filter, reader, request, data);
    if (data == Originals.back().Contents)
        return;
    // A writer updates its input again, which must then seem up to date.
    for (vtkInformationKey *key : std::initializer_list<vtkInformationKey *>{
             vtkDataObject::DATA_PIECE_NUMBER(), vtkDataObject::DATA_NUMBER_OF_PIECES(),
             vtkDataObject::DATA_NUMBER_OF_GHOST_LEVELS(), vtkDataObject::DATA_TIME_STEP()})
        data->GetInformation()->CopyEntry(Originals.back().Contents->GetInformation(), key);
    data->DataHasBeenGenerated();
    port->Set(vtkDataObject::DATA_OBJECT(), data);
}

void Guard::Restore(vtkAlgorithm *filter, const Original &original)
{
    original.Port->Set(vtkDataObject::DATA_OBJECT(), original.Contents);
    if (original.HasWholeExtent)
        original.Port->Set(Pipeline::WHOLE_EXTENT(), original.WholeExtent.data(), 6);
    else
        original.Port->Remove(Pipeline::WHOLE_EXTENT());
    if (!original.Expression.empty())
        Call(filter, "SetExpression", original.Expression.c_str());
    if (original.RestoresMarks)
        CopyMarks(original.Contents, vtkDataObject::GetData(filter->GetOutputInformation(0)));
}

// Returns the ghost levels that the filter's input needs.
int Attach(vtkAlgorithm *filter, int levelsAfter)
{
    static auto *const guarded = new vtkInformationIntegerKey("GUARDED", "HaloBlock");
    const hblock_guard *rule = nullptr;
    for (int i = 0; (rule = hblock_guard_at(i, VTK_MAJOR_VERSION, VTK_MINOR_VERSION)) &&
                    !filter->IsA(rule->filter);)
        i++;
    if (rule && rule->steps[0] && !filter->GetInformation()->Has(guarded)) {
        filter->GetInformation()->Set(guarded, 1);
        const auto guard = vtkSmartPointer<Guard>::Take(new Guard(*rule));
        filter->AddObserver(vtkCommand::StartEvent, guard);
        filter->AddObserver(vtkCommand::EndEvent, guard);
        if (rule->reach)
            filter->AddObserver(vtkCommand::ModifiedEvent, guard);
    }
    if (!rule)
        return levelsAfter;
    const std::string answer = rule->reach ? Call(filter, rule->questions[0]) : "";
    return hblock_guard_levels(rule, answer.c_str(), levelsAfter);
}

} // namespace

int GuardFiltersAfter(vtkAlgorithm *source)
{
    int levels = 0;
    for (int i = 0; i < source->GetNumberOfOutputPorts(); i++)
        for (vtkAlgorithm *filter : ConsumersOf(source->GetOutputInformation(i)))
            levels = std::max(levels, Attach(filter, GuardFiltersAfter(filter)));
    return levels;
}

} // namespace haloblock

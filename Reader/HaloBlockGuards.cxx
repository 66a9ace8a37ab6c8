#include "HaloBlockGuards.h"

#include "HaloBlockCall.h"
#include "HaloBlockChanges.h"
#include "HaloBlockConsumers.h"
#include "HaloBlockInput.h"
#include "HaloBlockRanks.h"
#include "vtkHaloBlockReader.h"

#include <vtkCallbackCommand.h>
#include <vtkCompositeDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationDoubleKey.h>
#include <vtkInformationIntegerKey.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkVersionMacros.h>

#include <array>
#include <deque>
#include <utility>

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

// What the pipeline looks at to see that data is up to date.
void CopyStamps(vtkDataObject *from, vtkDataObject *to)
{
    for (vtkInformationKey *key : std::initializer_list<vtkInformationKey *>{
             vtkDataObject::DATA_PIECE_NUMBER(), vtkDataObject::DATA_NUMBER_OF_PIECES(),
             vtkDataObject::DATA_NUMBER_OF_GHOST_LEVELS(), vtkDataObject::DATA_TIME_STEP()})
        to->GetInformation()->CopyEntry(from->GetInformation(), key);
    to->DataHasBeenGenerated();
}

// One input of a filter, while that runs.
class Replacement
{
public:
    Replacement(const hblock_guard &rule, vtkAlgorithm *filter, int connection,
                vtkHaloBlockReader *reader)
        : Rule(rule), Filter(filter), Reader(reader),
          Port(filter->GetInputInformation(0, connection)),
          Producer(filter->GetInputAlgorithm(0, connection)),
          Started(Producer->AddObserver(vtkCommand::StartEvent, this, &Replacement::FollowSteps)),
          Ended(Producer->AddObserver(vtkCommand::EndEvent, this, &Replacement::FollowSteps)),
          Asked(Port->AddObserver(vtkCommand::ModifiedEvent, this, &Replacement::FollowSteps))
    {
        Apply();
    }
    ~Replacement()
    {
        Producer->RemoveObserver(Started);
        Producer->RemoveObserver(Ended);
        Port->RemoveObserver(Asked);
    }
    Replacement(const Replacement &) = delete;
    Replacement &operator=(const Replacement &) = delete;
    void Finish();

private:
    void Apply();
    Data TakeStep(hblock_guard_request request, vtkDataObject *data);
    void Undo();
    void FollowSteps(vtkObject *, unsigned long event, void *);

    const hblock_guard &Rule;
    vtkAlgorithm *Filter;
    vtkHaloBlockReader *Reader;
    vtkSmartPointer<vtkInformation> Port;
    vtkSmartPointer<vtkAlgorithm> Producer;
    unsigned long Started, Ended, Asked, Hushed = 0;
    int ProducerDepth = 0;
    double Time = 0;
    bool IsApplied = false, IsRenewed = false, RestoresMarks = false, IsGathered = false;

    // As they were before.
    Data Original;
    bool HasWholeExtent = false;
    std::array<int, 6> WholeExtent = {};
    std::string Expression;
};

Data Replacement::TakeStep(hblock_guard_request request, vtkDataObject *data)
{
    request.is_composite = vtkCompositeDataSet::SafeDownCast(data);
    request.is_structured = data->GetExtentType() == VTK_3D_EXTENT;
    request.is_surface = IsSurface(data);
    const hblock_guard_needs needs = hblock_guard_step_needs(&request);
    RestoresMarks |= request.step == HBLOCK_RESTORE_MARKS;
    if (request.step == HBLOCK_KEEP_TO_BLOCK && request.is_structured)
        Filter->GetOutputInformation(0)->Set(
            Pipeline::UPDATE_EXTENT(), data->GetInformation()->Get(vtkDataObject::DATA_EXTENT()),
            6);
    if (needs == HBLOCK_NEEDS_NOTHING || request.step >= HBLOCK_KEEP_TO_BLOCK)
        return data;
    const hblock_output &read = *hblock_reader_output(Reader->GetLibraryReader());
    vtkMultiProcessController *controller = ControllerOf(read.piece, read.pieces);
    if (request.step == HBLOCK_SEND_TO_LAST)
        return SentToLast(data, controller);
    if (request.step >= HBLOCK_MERGE)
        return request.step == HBLOCK_MERGE ? Merged(data) : AsMultiblock(data);

    const Ranks ranks(read.piece, read.pieces,
                      needs == HBLOCK_NEEDS_RANKS &&
                          hblock_reader_contents(Reader->GetLibraryReader())->may_communicate);
    InputBlocks blocks(data, needs == HBLOCK_NEEDS_MARKS);
    request.input = blocks.Input(ranks.Error);
    hblock_changes *changes = nullptr;
    hblock_error error;
    if (hblock_changes_create(Reader->GetLibraryReader(), ranks.Comm, &request, &changes, &error) !=
        HBLOCK_OK) {
        vtkErrorWithObjectMacro(Filter, << error.message);
        return data;
    }
    if (changes->warning && read.piece == 0)
        vtkWarningWithObjectMacro(Reader, << changes->warning);
    if (changes->expression && !Expression.assign(request.answers[0]).empty())
        Call(Filter, "SetExpression", changes->expression);
    if (changes->has_whole_extent)
        Port->Set(Pipeline::WHOLE_EXTENT(), changes->whole_extent, 6);
    if (changes->is_hushed)
        Hushed = Filter->AddObserver(vtkCommand::ErrorEvent, vtkNew<vtkCallbackCommand>());
    IsGathered |= changes->gathers_surface;
    Data changed = changes->gathers_surface ? GatheredSurface(data, controller)
                   : changes->adds_ghosts   ? WithGhosts(data, controller)
                   : changes->spreads       ? Spread(data)
                                            : Changed(data, *changes);
    hblock_changes_destroy(&changes);
    return changed;
}

void Replacement::Apply()
{
    hblock_guard_request request = {};
    std::string answers[2];
    for (int i = 0; i < 2; i++)
        request.answers[i] =
            (answers[i] = Rule.questions[i] ? Call(Filter, Rule.questions[i]) : "").c_str();
    if ((request.has_whole_extent = HasWholeExtent = Port->Has(Pipeline::WHOLE_EXTENT())))
        Port->Get(Pipeline::WHOLE_EXTENT(), request.whole_extent);
    std::copy_n(request.whole_extent, 6, WholeExtent.begin());
    Data data = Original = vtkDataObject::GetData(Port);
    for (const hblock_guard_step step : Rule.steps)
        if ((request.step = step) != HBLOCK_NO_STEP)
            data = TakeStep(request, data);
    if (data != Original) {
        CopyStamps(Original, data);             // A writer updates its input again.
        Port->Remove(Pipeline::EXACT_EXTENT()); // Or the pipeline would crop the copy.
    }
    Port->Set(vtkDataObject::DATA_OBJECT(), data);
    Time = Port->Get(Pipeline::UPDATE_TIME_STEP());
    IsApplied = true;
}

void Replacement::Undo()
{
    if (!std::exchange(IsApplied, false))
        return;
    // The pipeline stamps whatever it finds in the port after the producer has ended.
    if (IsRenewed && vtkDataObject::GetData(Port) != Original)
        CopyStamps(vtkDataObject::GetData(Port), Original);
    Filter->RemoveObserver(Hushed);
    Port->Set(vtkDataObject::DATA_OBJECT(), Original);
    if (HasWholeExtent)
        Port->Set(Pipeline::WHOLE_EXTENT(), WholeExtent.data(), 6);
    else
        Port->Remove(Pipeline::WHOLE_EXTENT());
    if (!Expression.empty())
        Call(Filter, "SetExpression", Expression.c_str());
}

// A filter that goes through the steps starts and ends only once, while its input is made for each.
void Replacement::FollowSteps(vtkObject *, unsigned long event, void *)
{
    ProducerDepth += (event == vtkCommand::StartEvent) - (event == vtkCommand::EndEvent);
    if (event == vtkCommand::ModifiedEvent && Port->Get(Pipeline::UPDATE_TIME_STEP()) != Time)
        Undo();
    if (event == vtkCommand::EndEvent && ProducerDepth == 0) {
        IsRenewed |= !IsApplied;
        Undo(); // If it ran again for the same time, it has filled the copy.
        Apply();
    }
}

void Replacement::Finish()
{
    Undo();
    if (RestoresMarks && !IsGathered)
        CopyMarks(Original, vtkDataObject::GetData(Filter->GetOutputInformation(0)));
}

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
            for (int i = 0; i < filter->GetNumberOfInputConnections(0); i++) {
                vtkHaloBlockReader *reader = ReaderBehind(filter->GetInputAlgorithm(0, i));
                if (reader && vtkDataObject::GetData(filter->GetInputInformation(0, i)))
                    Replacements.emplace_back(Rule, filter, i, reader);
            }
        if (event == EndEvent && Depth > 0 && --Depth == 0)
            for (; !Replacements.empty(); Replacements.pop_back())
                Replacements.back().Finish();
    }

private:
    const hblock_guard &Rule;
    std::deque<Replacement> Replacements;
    int Depth = 0;
};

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

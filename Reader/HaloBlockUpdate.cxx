#include "HaloBlockUpdate.h"

#include "HaloBlockBlocks.h"

#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkInformation.h>
#include <vtkLogger.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace haloblock
{

using Pipeline = vtkStreamingDemandDrivenPipeline;

void ProvideOutput(vtkInformation *port, hblock_output_kind kind)
{
    const vtkSmartPointer<vtkDataObject> wanted = NewOutput(kind);
    vtkDataObject *present = vtkDataObject::GetData(port);
    if (!present || present->GetDataObjectType() != wanted->GetDataObjectType())
        port->Set(vtkDataObject::DATA_OBJECT(), wanted);
}

void Announce(vtkInformation *port, const int *wholeExtent, Placement placement,
              const double *times, int timeCount)
{
    // With CAN_PRODUCE_SUB_EXTENT, the pipeline would mark ghosts by its own cuts.
    port->Set(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST(), 1);
    if (wholeExtent) {
        port->Set(Pipeline::WHOLE_EXTENT(), wholeExtent, 6);
        // What was asked of a smaller whole extent must not crop the next read.
        port->Set(Pipeline::UPDATE_EXTENT(), wholeExtent, 6);
    } else {
        port->Remove(Pipeline::WHOLE_EXTENT());
        port->Remove(Pipeline::UPDATE_EXTENT());
    }
    port->Set(vtkDataObject::ORIGIN(), placement.Origin, 3);
    port->Set(vtkDataObject::SPACING(), placement.Spacing, 3);
    port->Set(vtkDataObject::DIRECTION(), placement.Direction, 9);
    port->Remove(Pipeline::TIME_STEPS());
    port->Remove(Pipeline::TIME_RANGE());
    if (timeCount > 0) {
        const double range[] = {times[0], times[timeCount - 1]};
        port->Set(Pipeline::TIME_STEPS(), times, timeCount);
        port->Set(Pipeline::TIME_RANGE(), range, 2);
    }
}

hblock_update UpdateOf(vtkInformation *port)
{
    hblock_update update = {};
    update.piece = port->Get(Pipeline::UPDATE_PIECE_NUMBER());
    update.pieces = port->Get(Pipeline::UPDATE_NUMBER_OF_PIECES());
    update.ghost_levels = port->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS());
    update.has_time = port->Has(Pipeline::UPDATE_TIME_STEP());
    update.time = port->Get(Pipeline::UPDATE_TIME_STEP());
    return update;
}

void Report(vtkAlgorithm *source, const hblock_output &result, const hblock_error &outcome,
            int rank)
{
    for (size_t i = 0; i < result.costs.count; i++)
        vtkVLogF(vtkLogger::VERBOSITY_1, "%s", result.costs.items[i]);
    for (size_t i = 0; i < result.warnings.count; i++)
        vtkWarningWithObjectMacro(source, << result.warnings.items[i]);
    if (outcome.status != HBLOCK_OK && !result.fails_again &&
        (rank == 0 || source->HasObserver(vtkCommand::ErrorEvent)))
        vtkErrorWithObjectMacro(source, << outcome.message);
}

} // namespace haloblock

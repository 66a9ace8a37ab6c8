#include "vtkHaloBlockWriter.h"

#include "HaloBlockInput.h"
#include "HaloBlockRanks.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <cmath>

using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkHaloBlockWriter);

vtkHaloBlockWriter::vtkHaloBlockWriter()
{
    SetNumberOfOutputPorts(0);
}

vtkDataObject *vtkHaloBlockWriter::UpdateInput(int piece, int pieces, const double *time)
{
    vtkInformation *input = GetInputInformation();
    input->Set(Pipeline::UPDATE_PIECE_NUMBER(), piece);
    input->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), pieces);
    input->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
    if (input->Has(Pipeline::WHOLE_EXTENT()))
        input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
    if (time)
        input->Set(Pipeline::UPDATE_TIME_STEP(), *time);
    int port = 0;
    vtkAlgorithm *source = GetInputAlgorithm(0, 0, port);
    source->Update(port);
    return GetInputDataObject(0, 0);
}

int vtkHaloBlockWriter::Write()
{
    if (GetNumberOfInputConnections(0) == 0) {
        vtkErrorMacro(<< (ErrorMessage = "the writer has no input"));
        return 0;
    }
    const haloblock::Ranks ranks;
    const int rank = hblock_comm_rank(ranks.Comm);
    GetInputAlgorithm()->UpdateInformation();
    const double *steps = GetInputInformation()->Get(Pipeline::TIME_STEPS());
    const bool hasTime = steps != nullptr;
    const std::vector<double> times(
        steps,
        steps + (WriteTimeSteps ? GetInputInformation()->Length(Pipeline::TIME_STEPS()) : 0));
    const int count = std::max(static_cast<int>(times.size()), 1);

    hblock_saving *saving = nullptr;
    hblock_error error = ranks.Error;
    hblock_status status = error.status;
    if (status == HBLOCK_OK)
        status = hblock_saving_begin(ranks.Comm, FileName.c_str(),
                                     static_cast<hblock_compression>(Compression), count, &saving,
                                     &error);
    for (int i = 0; status == HBLOCK_OK && i < count; i++) {
        vtkDataObject *data =
            UpdateInput(rank, hblock_comm_size(ranks.Comm), times.empty() ? nullptr : &times[i]);
        vtkInformation *about = data->GetInformation();
        const bool isStamped = hasTime && about->Has(vtkDataObject::DATA_TIME_STEP());
        const double time = !times.empty() ? times[i]
                            : isStamped    ? about->Get(vtkDataObject::DATA_TIME_STEP())
                                           : NAN;
        haloblock::InputBlocks blocks(data);
        const hblock_input input = blocks.Input(ranks.Error);
        const char *warning = nullptr;
        status = hblock_saving_add(saving, &input, time, &warning, &error);
        if (warning && rank == 0)
            vtkWarningMacro(<< warning);
        UpdateProgress((i + 1.0) / count);
    }
    hblock_saving_end(&saving);
    ErrorMessage = status == HBLOCK_OK ? "" : error.message;
    if (status != HBLOCK_OK && rank == 0)
        vtkErrorMacro(<< ErrorMessage);
    return status == HBLOCK_OK;
}

#include "vtkHaloBlockPlaneAverage.h"

#include "HaloBlockArrays.h"
#include "HaloBlockInput.h"
#include "HaloBlockRanks.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkHaloBlockPlaneAverage);

void vtkHaloBlockPlaneAverage::PrintSelf(ostream &os, vtkIndent indent)
{
    Superclass::PrintSelf(os, indent);
    os << indent << "Axis: " << Axis << "\n";
}

int vtkHaloBlockPlaneAverage::FillInputPortInformation(int, vtkInformation *port)
{
    port->Remove(INPUT_REQUIRED_DATA_TYPE());
    for (const char *type :
         {"vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid", "vtkCompositeDataSet"})
        port->Append(INPUT_REQUIRED_DATA_TYPE(), type);
    return 1;
}

// A table has no extent. With its input's, the pipeline would take it for a grid.
int vtkHaloBlockPlaneAverage::RequestInformation(vtkInformation *, vtkInformationVector **,
                                                 vtkInformationVector *outputs)
{
    outputs->GetInformationObject(0)->Remove(Pipeline::WHOLE_EXTENT());
    return 1;
}

void vtkHaloBlockPlaneAverage::AddCovariance(const char *pair)
{
    Covariances.emplace_back(pair ? pair : "");
    Modified();
}

void vtkHaloBlockPlaneAverage::RemoveAllCovariances()
{
    Covariances.clear();
    Modified();
}

int vtkHaloBlockPlaneAverage::RequestData(vtkInformation *, vtkInformationVector **inputs,
                                          vtkInformationVector *outputs)
{
    vtkInformation *port = outputs->GetInformationObject(0);
    const haloblock::Ranks ranks(port->Get(Pipeline::UPDATE_PIECE_NUMBER()),
                                 port->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()), true);
    haloblock::InputBlocks blocks(vtkDataObject::GetData(inputs[0]));
    std::vector<const char *> pairs;
    pairs.reserve(Covariances.size());
    for (const std::string &pair : Covariances)
        pairs.push_back(pair.c_str());
    const hblock_table_request request = {
        Axis, static_cast<hblock_weights>(Weights), {pairs.data(), pairs.size()}};
    const hblock_input given = blocks.Input(ranks.Error);

    hblock_table *average = nullptr;
    hblock_error error;
    const bool leads = hblock_comm_rank(ranks.Comm) == 0;
    if (hblock_table_of_input(ranks.Comm, &request, &given, &average, &error) != HBLOCK_OK && leads)
        vtkErrorMacro(<< error.message);
    const hblock_output_array *column = nullptr;
    for (int i = 0; leads && average && (column = hblock_table_column(average, i)); i++)
        vtkTable::GetData(port)->AddColumn(haloblock::ShareBuffer(
            column->name, column->type, column->components, column->values, column->samples));
    hblock_table_destroy(&average);
    return 1;
}

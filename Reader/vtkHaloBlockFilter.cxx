#include "vtkHaloBlockFilter.h"

#include "HaloBlockBlocks.h"
#include "HaloBlockConsumers.h"
#include "HaloBlockRanks.h"
#include "HaloBlockUpdate.h"
#include "vtkHaloBlockReader.h"

#include <vtkAlgorithmOutput.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStringArray.h>

#include <new>

class vtkHaloBlockFilter::vtkInternals
{
public:
    const hblock_filter_contents &Contents() const
    {
        return *hblock_filter_contents_of(Filter);
    }

    hblock_reader *Source() const
    {
        return Reader ? Reader->GetLibraryReader() : nullptr;
    }

    hblock_filter *Filter = nullptr;
    vtkSmartPointer<vtkHaloBlockReader> Reader;
    vtkNew<vtkStringArray> Scalars;
    double Range[2] = {};
    hblock_error Outcome = {};
};

vtkHaloBlockFilter::vtkHaloBlockFilter(int kind) : Internals(new vtkInternals)
{
    SetNumberOfInputPorts(0);
    if (hblock_filter_create(static_cast<hblock_filter_kind>(kind), &Internals->Filter, nullptr) !=
        HBLOCK_OK)
        throw std::bad_alloc();
}

vtkHaloBlockFilter::~vtkHaloBlockFilter()
{
    hblock_filter_destroy(&Internals->Filter);
}

// It takes any port, since ParaView first hands a new filter whatever source is active.
void vtkHaloBlockFilter::SetReader(vtkAlgorithmOutput *port)
{
    vtkAlgorithm *source = port ? port->GetProducer() : nullptr;
    if (source && haloblock::IsPostFilter(source))
        source = source->GetInputAlgorithm();
    Internals->Reader = vtkHaloBlockReader::SafeDownCast(source);
    Modified();
}

vtkMTimeType vtkHaloBlockFilter::GetMTime()
{
    return std::max(Superclass::GetMTime(), Internals->Reader ? Internals->Reader->GetMTime() : 0);
}

void vtkHaloBlockFilter::SetNumbers(const char *name, const std::vector<double> &values)
{
    if (hblock_filter_set_numbers(Internals->Filter, name, values.data(), values.size()))
        Modified();
}

void vtkHaloBlockFilter::PutText(const char *name, const char *text)
{
    if (hblock_filter_put_text(Internals->Filter, name, text ? text : ""))
        Modified();
}

void vtkHaloBlockFilter::Clear(const char *name)
{
    if (hblock_filter_clear(Internals->Filter, name))
        Modified();
}

int vtkHaloBlockFilter::GetNumberOfFieldArrays()
{
    return static_cast<int>(Internals->Contents().fields.count);
}

const char *vtkHaloBlockFilter::GetFieldArrayName(int index)
{
    return index >= 0 && index < GetNumberOfFieldArrays()
               ? Internals->Contents().fields.items[index]
               : nullptr;
}

int vtkHaloBlockFilter::GetFieldArrayStatus(const char *name)
{
    return name && hblock_filter_has_field(Internals->Filter, name);
}

void vtkHaloBlockFilter::SetFieldArrayStatus(const char *name, int status)
{
    if (status)
        PutText("Fields", name);
}

void vtkHaloBlockFilter::RemoveAllFields()
{
    Clear("Fields");
}

vtkStringArray *vtkHaloBlockFilter::Scalars()
{
    const hblock_texts &names = Internals->Contents().scalars;
    Internals->Scalars->Reset();
    for (size_t i = 0; i < names.count; i++)
        Internals->Scalars->InsertNextValue(names.items[i]);
    return Internals->Scalars;
}

const double *vtkHaloBlockFilter::ValueRange()
{
    hblock_filter_value_range(Internals->Filter, Internals->Source(), Internals->Range);
    return Internals->Range;
}

const double *vtkHaloBlockFilter::GetMeshBounds()
{
    return Internals->Contents().bounds;
}

const char *vtkHaloBlockFilter::GetErrorMessage()
{
    return Internals->Outcome.message;
}

int vtkHaloBlockFilter::RequestDataObject(vtkInformation *, vtkInformationVector **,
                                          vtkInformationVector *outputs)
{
    if (Internals->Reader)
        Internals->Reader->UpdateInformation();
    hblock_filter_prepare(Internals->Filter, Internals->Source(), nullptr);
    haloblock::ProvideOutput(outputs->GetInformationObject(0), Internals->Contents().shape.kind);
    return 1;
}

int vtkHaloBlockFilter::RequestInformation(vtkInformation *, vtkInformationVector **,
                                           vtkInformationVector *outputs)
{
    const hblock_filter_contents &contents = Internals->Contents();
    const hblock_output_block &shape = contents.shape;
    haloblock::Announce(outputs->GetInformationObject(0),
                        shape.kind == HBLOCK_OUTPUT_UNSTRUCTURED ? nullptr : shape.extent,
                        {shape.origin, shape.spacing, shape.direction}, contents.times,
                        contents.time_count);
    return 1;
}

int vtkHaloBlockFilter::RequestData(vtkInformation *, vtkInformationVector **,
                                    vtkInformationVector *outputs)
{
    vtkInformation *port = outputs->GetInformationObject(0);
    vtkDataObject *output = vtkDataObject::GetData(port);
    output->Initialize();
    hblock_update update = haloblock::UpdateOf(port);
    update.options.progress_context = this;
    update.options.progress = [](double fraction, void *context) {
        auto *self = static_cast<vtkHaloBlockFilter *>(context);
        self->UpdateProgress(fraction);
        if (self->GetAbortExecute())
            hblock_filter_abort(self->Internals->Filter);
    };
    hblock_reader *reader = Internals->Source();
    const haloblock::Ranks ranks(update.piece, update.pieces,
                                 !reader || hblock_reader_contents(reader)->may_communicate);
    update.failure = &ranks.Error;
    Internals->Outcome = {};
    hblock_filter_run(Internals->Filter, reader, ranks.Comm, &update, &Internals->Outcome);
    const hblock_filter_output &result = *hblock_filter_output_of(Internals->Filter);
    haloblock::OutputArrays().Fill(result, output);
    haloblock::Report(this, result.output, Internals->Outcome, hblock_comm_rank(ranks.Comm));
    return 1;
}

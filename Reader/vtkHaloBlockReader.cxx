#include "vtkHaloBlockReader.h"

#include "HaloBlockBlocks.h"
#include "HaloBlockExtent.h"
#include "HaloBlockGuards.h"
#include "HaloBlockRanks.h"
#include "HaloBlockUpdate.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStringArray.h>

#include <new>

using Pipeline = vtkStreamingDemandDrivenPipeline;

class vtkHaloBlockReader::vtkInternals
{
public:
    vtkInternals()
    {
        if (hblock_reader_create(&Reader, nullptr) != HBLOCK_OK)
            throw std::bad_alloc();
        CopyGridNames();
    }

    ~vtkInternals()
    {
        hblock_reader_destroy(&Reader);
    }

    const hblock_contents &Contents() const
    {
        return *hblock_reader_contents(Reader);
    }

    void CopyGridNames();

    hblock_reader *Reader = nullptr;
    vtkNew<vtkStringArray> GridNames;
    haloblock::OutputArrays Arrays;
    hblock_error Outcome = {};
    bool IsScanDue = false;
};

void vtkHaloBlockReader::vtkInternals::CopyGridNames()
{
    const hblock_texts &choices = Contents().mesh_choices;
    GridNames->Reset();
    for (size_t i = 0; i < choices.count; i++)
        GridNames->InsertNextValue(choices.items[i]);
}

vtkStandardNewMacro(vtkHaloBlockReader);

vtkHaloBlockReader::vtkHaloBlockReader() : Internals(new vtkInternals)
{
    SetNumberOfInputPorts(0);
    AddObserver(haloblock::ConnectedEvent, this, &vtkHaloBlockReader::GuardFilters);
    haloblock::Watch(GetOutputInformation(0));
}

vtkHaloBlockReader::~vtkHaloBlockReader() = default;

void vtkHaloBlockReader::PrintSelf(ostream &os, vtkIndent indent)
{
    Superclass::PrintSelf(os, indent);
    for (int i = 0; i < GetNumberOfFileNames(); i++)
        os << indent << "FileName: " << GetFileName(i) << "\n";
    os << indent << "Grid: " << GetGrid() << "\n";
}

// Who scans the files changes no output.
void vtkHaloBlockReader::SetNumbers(const char *name, const std::vector<double> &values)
{
    if (hblock_reader_set_numbers(Internals->Reader, name, values.data(), values.size()) &&
        std::string(name) != "ShareScan")
        Modified();
}

void vtkHaloBlockReader::PutText(const char *name, const char *text)
{
    if (hblock_reader_put_text(Internals->Reader, name, text))
        Modified();
}

void vtkHaloBlockReader::ClearTexts(const char *name)
{
    if (hblock_reader_clear_texts(Internals->Reader, name))
        Modified();
}

void *vtkHaloBlockReader::Setting(const char *name)
{
    return const_cast<void *>(hblock_reader_setting(Internals->Reader, name));
}

const char *vtkHaloBlockReader::TextAt(const char *name, int index)
{
    const auto *texts = static_cast<hblock_texts *>(Setting(name));
    return static_cast<size_t>(index) < texts->count ? texts->items[index] : "";
}

void vtkHaloBlockReader::SetRegion(int x0, int x1, int y0, int y1, int z0, int z1)
{
    const int ends[] = {x0, x1, y0, y1, z0, z1};
    SetRegion(ends);
}

const char *vtkHaloBlockReader::GetCoordinates(int axis)
{
    return TextAt("Coordinates", axis);
}

void vtkHaloBlockReader::SetFileName(const char *name)
{
    const std::string kept = name ? name : ""; // It may be one of our own.
    if (GetNumberOfFileNames() == 1 && kept == GetFileName())
        return;
    RemoveAllFileNames();
    AddFileName(kept.c_str());
}

void vtkHaloBlockReader::AddFileName(const char *name)
{
    PutText("FileName", name);
}

void vtkHaloBlockReader::RemoveAllFileNames()
{
    ClearTexts("FileName");
}

int vtkHaloBlockReader::GetNumberOfFileNames()
{
    return static_cast<int>(static_cast<hblock_texts *>(Setting("FileName"))->count);
}

const char *vtkHaloBlockReader::GetFileName(int index)
{
    return *TextAt("FileName", index) ? TextAt("FileName", index) : nullptr;
}

int vtkHaloBlockReader::CanReadFile(const char *name)
{
    return name && hblock_reader_offers(name);
}

void vtkHaloBlockReader::Reload()
{
    hblock_reader_reload(Internals->Reader);
    Modified();
}

void vtkHaloBlockReader::RemoveAllFileNamesOnAllRanks()
{
    RemoveAllFileNames();
    Internals->IsScanDue = true;
}

void vtkHaloBlockReader::ReloadOnAllRanks()
{
    Reload();
    Internals->IsScanDue = true;
}

// A failure is reported by the next update.
void vtkHaloBlockReader::ScanOnAllRanks()
{
    if (!Internals->IsScanDue)
        return;
    if (!hblock_reader_shares_scan(Internals->Reader, haloblock::IsSymmetric()))
        return;
    Internals->IsScanDue = false;
    const haloblock::Ranks ranks;
    if (ranks.Comm)
        hblock_reader_prepare_together(Internals->Reader, ranks.Comm, nullptr);
    Modified();
}

vtkStringArray *vtkHaloBlockReader::GetGridNames()
{
    return Internals->GridNames;
}

int vtkHaloBlockReader::GetNumberOfFieldArrays()
{
    return static_cast<int>(Internals->Contents().fields.count);
}

const char *vtkHaloBlockReader::GetFieldArrayName(int index)
{
    return index >= 0 && index < GetNumberOfFieldArrays()
               ? Internals->Contents().fields.items[index]
               : nullptr;
}

int vtkHaloBlockReader::GetFieldArrayStatus(const char *name)
{
    return hblock_reader_field_status(Internals->Reader, name);
}

void vtkHaloBlockReader::SetFieldArrayStatus(const char *name, int status)
{
    if (hblock_reader_set_field_status(Internals->Reader, name, status))
        Modified();
}

void vtkHaloBlockReader::ForgetNamedArrays()
{
    if (hblock_reader_forget_named_fields(Internals->Reader))
        Modified();
}

const char *vtkHaloBlockReader::GetSummary()
{
    return Internals->Contents().summary;
}

const int *vtkHaloBlockReader::GetRegionBounds()
{
    return Internals->Contents().region_bounds;
}

const char *vtkHaloBlockReader::GetNotes()
{
    return Internals->Contents().notes;
}

const char *vtkHaloBlockReader::GetErrorMessage()
{
    return Internals->Outcome.message;
}

static bool NeedsMoreGhosts(vtkAlgorithm *source, hblock_reader *reader)
{
    return hblock_reader_need_ghosts(reader, haloblock::GuardFiltersAfter(source),
                                     haloblock::SeesAllAfter(source));
}

void vtkHaloBlockReader::GuardFilters()
{
    if (NeedsMoreGhosts(this, Internals->Reader))
        Modified();
}

hblock_reader *vtkHaloBlockReader::GetLibraryReader()
{
    return Internals->Reader;
}

// The output's port belongs to the executive.
void vtkHaloBlockReader::SetExecutive(vtkExecutive *executive)
{
    Superclass::SetExecutive(executive);
    if (executive)
        haloblock::Watch(GetOutputInformation(0));
}

// This is the one call that reaches the reader at the start of every update.
int vtkHaloBlockReader::ComputePipelineMTime(vtkInformation *request, vtkInformationVector **inputs,
                                             vtkInformationVector *outputs, int port,
                                             vtkMTimeType *time)
{
    haloblock::ForgetUpdateExtent(outputs->GetInformationObject(0));
    return Superclass::ComputePipelineMTime(request, inputs, outputs, port, time);
}

// This pass and the next never fail: a rank that stopped here would leave the others waiting.
int vtkHaloBlockReader::RequestDataObject(vtkInformation *, vtkInformationVector **,
                                          vtkInformationVector *outputs)
{
    NeedsMoreGhosts(this, Internals->Reader);
    hblock_reader_prepare(Internals->Reader, nullptr);
    Internals->CopyGridNames();
    haloblock::ProvideOutput(outputs->GetInformationObject(0), Internals->Contents().kind);
    return 1;
}

int vtkHaloBlockReader::RequestInformation(vtkInformation *, vtkInformationVector **,
                                           vtkInformationVector *outputs)
{
    const hblock_contents &contents = Internals->Contents();
    haloblock::Announce(outputs->GetInformationObject(0),
                        contents.has_whole_extent ? contents.whole_extent : nullptr,
                        {contents.origin, contents.spacing, contents.direction}, contents.times,
                        contents.time_count);
    return 1;
}

static hblock_update UpdateFor(vtkAlgorithm *reader, vtkInformation *port)
{
    hblock_update update = haloblock::UpdateOf(port);
    update.has_extent = haloblock::IsAskedDirectly(port);
    if (update.has_extent)
        port->Get(Pipeline::UPDATE_EXTENT(), update.extent);
    update.options.progress_context = reader;
    update.options.progress = [](double fraction, void *context) {
        static_cast<vtkAlgorithm *>(context)->UpdateProgress(fraction);
    };
    return update;
}

// A failure still returns 1: the pipeline would add an error of its own on every rank.
int vtkHaloBlockReader::RequestData(vtkInformation *, vtkInformationVector **,
                                    vtkInformationVector *outputs)
{
    vtkInformation *port = outputs->GetInformationObject(0);
    vtkDataObject *output = vtkDataObject::GetData(port);
    output->Initialize(); // The pipeline leaves an image's old scalars in place.
    hblock_update update = UpdateFor(this, port);
    const haloblock::Ranks ranks(update.piece, update.pieces,
                                 Internals->Contents().may_communicate);
    update.failure = &ranks.Error;
    Internals->Outcome = {};
    if (!hblock_reader_repeats(Internals->Reader, &update))
        Internals->Arrays.ReleaseFields();
    const bool failed = hblock_reader_read(Internals->Reader, ranks.Comm, &update,
                                           &Internals->Outcome) != HBLOCK_OK;
    Internals->Arrays.Fill(Internals->Reader, output);
    SetErrorCode(failed ? vtkErrorCode::FileFormatError : vtkErrorCode::NoError);

    haloblock::Report(this, *hblock_reader_output(Internals->Reader), Internals->Outcome,
                      hblock_comm_rank(ranks.Comm));
    return 1;
}

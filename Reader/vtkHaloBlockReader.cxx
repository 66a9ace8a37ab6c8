#include "vtkHaloBlockReader.h"

#include "HaloBlockBlocks.h"
#include "HaloBlockContents.h"
#include "HaloBlockRanks.h"

#include <vtkCommand.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

using Pipeline = vtkStreamingDemandDrivenPipeline;

class vtkHaloBlockReader::vtkInternals : public haloblock::Contents
{
public:
    ~vtkInternals()
    {
        hblock_piece_destroy(&Piece);
    }

    hblock_piece_request RequestFor(vtkHaloBlockReader *reader, vtkInformation *wanted) const;
    hblock_status Read(const haloblock::Ranks &ranks, const hblock_piece_request &request,
                       vtkDataObject *output);

    hblock_piece *Piece = nullptr;
    hblock_error Outcome = {};
};

vtkStandardNewMacro(vtkHaloBlockReader);

vtkHaloBlockReader::vtkHaloBlockReader() : Internals(new vtkInternals)
{
    SetNumberOfInputPorts(0);
    Internals->GridNames->InsertNextValue("Auto");
}

vtkHaloBlockReader::~vtkHaloBlockReader() = default;

void vtkHaloBlockReader::PrintSelf(ostream &os, vtkIndent indent)
{
    Superclass::PrintSelf(os, indent);
    for (const std::string &name : Internals->FileNames)
        os << indent << "FileName: " << name << "\n";
    os << indent << "Grid: " << Grid << "\n" << indent << "GhostLevels: " << GhostLevels << "\n";
}

void vtkHaloBlockReader::SetFileName(const char *name)
{
    if (name && Internals->FileNames == std::vector<std::string>{name})
        return;
    RemoveAllFileNames();
    AddFileName(name);
}

void vtkHaloBlockReader::AddFileName(const char *name)
{
    if (name && *name)
        Internals->FileNames.emplace_back(name);
    Modified();
}

void vtkHaloBlockReader::RemoveAllFileNames()
{
    Internals->FileNames.clear();
    Modified();
}

int vtkHaloBlockReader::GetNumberOfFileNames()
{
    return static_cast<int>(Internals->FileNames.size());
}

const char *vtkHaloBlockReader::GetFileName(int index)
{
    return index >= 0 && index < GetNumberOfFileNames() ? Internals->FileNames[index].c_str()
                                                        : nullptr;
}

int vtkHaloBlockReader::CanReadFile(const char *name)
{
    return name && hblock_file_probe(name);
}

void vtkHaloBlockReader::Reload()
{
    Internals->Close();
    Modified();
}

vtkStringArray *vtkHaloBlockReader::GetGridNames()
{
    return Internals->GridNames;
}

int vtkHaloBlockReader::GetNumberOfFieldArrays()
{
    return static_cast<int>(Internals->ArrayNames.size());
}

const char *vtkHaloBlockReader::GetFieldArrayName(int index)
{
    return index >= 0 && index < GetNumberOfFieldArrays() ? Internals->ArrayNames[index].c_str()
                                                          : nullptr;
}

int vtkHaloBlockReader::GetFieldArrayStatus(const char *name)
{
    return name && !Internals->ArraysOff.count(name);
}

void vtkHaloBlockReader::SetFieldArrayStatus(const char *name, int status)
{
    if (name &&
        (status ? Internals->ArraysOff.erase(name) > 0 : Internals->ArraysOff.insert(name).second))
        Modified();
}

void vtkHaloBlockReader::AddCoordinates(const char *path)
{
    Coordinates.emplace_back(path ? path : "");
    Modified();
}

void vtkHaloBlockReader::RemoveAllCoordinates()
{
    Coordinates.clear();
    Modified();
}

const char *vtkHaloBlockReader::GetCoordinates(int axis)
{
    return axis >= 0 && axis < static_cast<int>(Coordinates.size()) ? Coordinates[axis].c_str()
                                                                    : "";
}

const char *vtkHaloBlockReader::GetNotes()
{
    return Internals->Error.status != HBLOCK_OK ? Internals->Error.message
                                                : Internals->Notes.c_str();
}

const char *vtkHaloBlockReader::GetErrorMessage()
{
    return Internals->Outcome.message;
}

// This pass and the next never fail: a rank that stopped here would leave the others waiting.
int vtkHaloBlockReader::RequestDataObject(vtkInformation *, vtkInformationVector **,
                                          vtkInformationVector *outputs)
{
    Internals->Update(this);
    vtkInformation *port = outputs->GetInformationObject(0);
    const vtkSmartPointer<vtkDataObject> wanted =
        haloblock::NewOutput(Internals->FirstMesh, Distribution == DISTRIBUTION_CYCLIC);
    vtkDataObject *present = vtkDataObject::GetData(port);
    if (!present || present->GetDataObjectType() != wanted->GetDataObjectType())
        port->Set(vtkDataObject::DATA_OBJECT(), wanted);
    return 1;
}

int vtkHaloBlockReader::RequestInformation(vtkInformation *, vtkInformationVector **,
                                           vtkInformationVector *outputs)
{
    vtkInformation *port = outputs->GetInformationObject(0);
    // With CAN_PRODUCE_SUB_EXTENT, the pipeline would mark ghosts by its own cuts.
    port->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
    if (Distribution ==
        DISTRIBUTION_CYCLIC) { // Filters would crop each block to what is left here.
        port->Remove(Pipeline::WHOLE_EXTENT());
        port->Remove(Pipeline::UPDATE_EXTENT());
    } else {
        port->Set(Pipeline::WHOLE_EXTENT(), Internals->WholeExtent, 6);
    }
    port->Set(vtkDataObject::ORIGIN(), Internals->FirstMesh.origin, 3);
    port->Set(vtkDataObject::SPACING(), Internals->FirstMesh.spacing, 3);
    port->Set(vtkDataObject::DIRECTION(), Internals->FirstMesh.direction, 9);
    port->Remove(Pipeline::TIME_STEPS());
    port->Remove(Pipeline::TIME_RANGE());
    const std::vector<double> &times = Internals->Times;
    if (!times.empty()) {
        const double range[] = {times.front(), times.back()};
        port->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
        port->Set(Pipeline::TIME_RANGE(), range, 2);
    }
    return 1;
}

hblock_piece_request vtkHaloBlockReader::vtkInternals::RequestFor(vtkHaloBlockReader *reader,
                                                                  vtkInformation *wanted) const
{
    hblock_piece_request request = {};
    request.selection = Selection;
    if (wanted->Has(Pipeline::UPDATE_TIME_STEP()))
        request.selection.step = StepAt(wanted->Get(Pipeline::UPDATE_TIME_STEP()));
    request.arrays = Arrays.data();
    request.array_count = static_cast<int>(Arrays.size());
    request.piece = wanted->Get(Pipeline::UPDATE_PIECE_NUMBER());
    request.pieces = wanted->Get(Pipeline::UPDATE_NUMBER_OF_PIECES());

    request.cyclic = reader->Distribution == DISTRIBUTION_CYCLIC;
    std::copy_n(reader->BlockSize, 3, request.block_size);

    const auto isOnCells = [this](int index) {
        hblock_array_info array;
        return File && hblock_file_array(File, index, -1, &array) && array.on_cells;
    };
    // A filter asks for ghosts only if there are several pieces, however many blocks one has.
    const int automatic = (request.cyclic && request.pieces == 1) ||
                          std::any_of(Arrays.begin(), Arrays.end(), isOnCells);
    const int least = reader->GhostLevels >= 0 ? reader->GhostLevels : automatic;
    if (request.pieces > 1 || request.cyclic)
        request.ghost_levels =
            std::max(least, wanted->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS()));

    request.options.threads = reader->Threads;
    request.options.progress_context = reader;
    request.options.progress = [](double fraction, void *context) {
        static_cast<vtkHaloBlockReader *>(context)->UpdateProgress(fraction);
    };
    return request;
}

hblock_status vtkHaloBlockReader::vtkInternals::Read(const haloblock::Ranks &ranks,
                                                     const hblock_piece_request &request,
                                                     vtkDataObject *output)
{
    Outcome = ranks.Error.status != HBLOCK_OK ? ranks.Error : Error;
    hblock_mesh mesh;
    hblock_status status = Outcome.status;
    if (status == HBLOCK_OK && !Piece)
        status = hblock_piece_create(&Piece, &Outcome);
    if (status == HBLOCK_OK)
        status = hblock_file_mesh(File, &request.selection, &mesh, &Outcome);
    status = hblock_comm_agree(ranks.Comm, status, &Outcome);
    if (status == HBLOCK_OK)
        status = hblock_piece_read(Piece, ranks.Comm, File, &request, &Outcome);
    if (status != HBLOCK_OK)
        return status;

    const haloblock::LoadedPiece loaded = {File, request, mesh, Piece};
    haloblock::LogCosts(loaded);
    haloblock::FillFieldData(loaded, output->GetFieldData());
    status = haloblock::FillOutput(loaded, output, &Outcome);
    return hblock_comm_agree(ranks.Comm, status, &Outcome);
}

// A failure still returns 1: the pipeline would add an error of its own on every rank.
int vtkHaloBlockReader::RequestData(vtkInformation *, vtkInformationVector **,
                                    vtkInformationVector *outputs)
{
    vtkInformation *port = outputs->GetInformationObject(0);
    vtkDataObject *output = vtkDataObject::GetData(port);
    output->Initialize(); // The pipeline leaves an image's old scalars in place.
    const hblock_piece_request request = Internals->RequestFor(this, port);
    const haloblock::Ranks ranks(request.piece, request.pieces, ExchangeGhosts);
    const bool failed = Internals->Read(ranks, request, output) != HBLOCK_OK;

    SetErrorCode(failed ? vtkErrorCode::FileFormatError : vtkErrorCode::NoError);
    if (failed) {
        output->Initialize();
        if (hblock_comm_rank(ranks.Comm) == 0 || HasObserver(vtkCommand::ErrorEvent))
            vtkErrorMacro(<< GetErrorMessage());
    } else if (request.piece == 0) {
        for (const std::string &warning : Internals->NewWarnings)
            vtkWarningMacro(<< warning);
        Internals->NewWarnings.clear();
    }
    // Empty ranks record this too, or they alone would execute again for the next filter.
    output->GetInformation()->Set(vtkDataObject::DATA_NUMBER_OF_GHOST_LEVELS(),
                                  request.ghost_levels);
    if (!Internals->Times.empty())
        output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(),
                                      Internals->Times[request.selection.step]);
    return 1;
}

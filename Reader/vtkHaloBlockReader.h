/**
 * @class vtkHaloBlockReader
 * @brief Reads one rank's block of a structured field, with ghosts from its neighbours.
 *
 * When each rank of the global controller asks for its own piece, an update is collective. In any
 * other case the ghosts are read from the file, and no message is sent.
 *
 * After a failure the output is empty on every rank, and GetErrorCode() and GetErrorMessage() say
 * why. docs/properties.md describes the settings.
 */
#ifndef vtkHaloBlockReader_h
#define vtkHaloBlockReader_h

#include "vtkHaloBlockReaderModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <memory>
#include <string>
#include <vector>

class vtkStringArray;

class VTKHALOBLOCKREADER_EXPORT vtkHaloBlockReader : public vtkDataObjectAlgorithm
{
public:
    static vtkHaloBlockReader *New();
    vtkTypeMacro(vtkHaloBlockReader, vtkDataObjectAlgorithm);
    void PrintSelf(ostream &os, vtkIndent indent) override;

    ///@{
    /** One file, or the files of a series. */
    void SetFileName(const char *name);
    void AddFileName(const char *name);
    void RemoveAllFileNames();
    int GetNumberOfFileNames();
    const char *GetFileName(int index = 0);
    ///@}

    /** Whether the file holds a field. Prints nothing and does not communicate. */
    virtual int CanReadFile(const char *name);
    /** Scans the files that have changed at the next update, to find new steps. */
    void Reload();

    ///@{
    /**
     * For ParaView's proxy, which calls them on all ranks. After one of the first two, the third is
     * collective: each file is scanned by one rank, which tells the others. Without these calls,
     * each rank scans all files at its next update.
     */
    void RemoveAllFileNamesOnAllRanks();
    void ReloadOnAllRanks();
    void ScanOnAllRanks();
    ///@}

    enum { SHARE_SCAN_AUTO, SHARE_SCAN_ON, SHARE_SCAN_OFF };
    ///@{
    /** Whether ScanOnAllRanks() does anything. Auto is on, unless ParaView runs with --symmetric.
     */
    void SetShareScan(int mode)
    {
        ShareScan = mode;
    }
    vtkGetMacro(ShareScan, int);
    ///@}

    ///@{
    /** "Auto", or one of GetGridNames(). */
    vtkSetMacro(Grid, std::string);
    vtkGetMacro(Grid, std::string);
    vtkStringArray *GetGridNames();
    ///@}

    ///@{
    /** The arrays of all grids. Those that are on and lie on the chosen grid are loaded. */
    int GetNumberOfFieldArrays();
    const char *GetFieldArrayName(int index);
    int GetFieldArrayStatus(const char *name);
    void SetFieldArrayStatus(const char *name, int status);
    ///@}

    ///@{
    /** Further folders from which a header or a sidecar may take raw bytes. */
    void AddDataFolder(const char *folder);
    void RemoveAllDataFolders();
    ///@}

    /** Turning on a name that the run lacks makes updates fail. This forgets such names. */
    void ForgetNamedArrays();

    ///@{
    /** Texts such as "wind=u,v,w", each of which adds an array. */
    void AddVector(const char *recipe);
    void RemoveAllVectors();
    ///@}

    ///@{
    /** Unless it is 0, one stride leaves at most this many samples on the longest axis. */
    vtkSetClampMacro(Preview, int, 0, VTK_INT_MAX);
    vtkGetMacro(Preview, int);
    ///@}

    /** Lines on the meshes, the steps, and the memory that an update needs. */
    const char *GetSummary();
    /** The Region that is all of the chosen mesh. */
    const int *GetRegionBounds() VTK_SIZEHINT(6);

    ///@{
    /** The least number supplied. -1 gives 1 if cell data is loaded, and else 0. */
    vtkSetClampMacro(GhostLevels, int, -1, VTK_INT_MAX);
    vtkGetMacro(GhostLevels, int);
    ///@}

    enum CenteringMode { CENTERING_AUTO, CENTERING_POINTS, CENTERING_CELLS };
    ///@{
    /** Where the values lie, if the file does not say. */
    vtkSetClampMacro(Centering, int, CENTERING_AUTO, CENTERING_CELLS);
    vtkGetMacro(Centering, int);
    ///@}

    ///@{
    /** The first and last sample on x, y and z. A last index of -1 is the end. */
    vtkSetVector6Macro(Region, int);
    vtkGetVector6Macro(Region, int);
    vtkSetVector3Macro(Stride, int);
    vtkGetVector3Macro(Stride, int);
    ///@}

    ///@{
    /** The axes of plain datasets on disk, slowest first, in the letters x, y, z, c and t. */
    vtkSetMacro(AxisOrder, std::string);
    vtkGetMacro(AxisOrder, std::string);
    ///@}

    ///@{
    /** Geometry given by the user, in place of the file's. */
    vtkSetMacro(OverrideGeometry, bool);
    vtkGetMacro(OverrideGeometry, bool);
    vtkSetVector3Macro(Origin, double);
    vtkGetVector3Macro(Origin, double);
    vtkSetVector3Macro(Spacing, double);
    vtkGetVector3Macro(Spacing, double);
    ///@}

    ///@{
    /** Paths of datasets, for x, y and z in turn. An empty one leaves its axis as it is. */
    void AddCoordinates(const char *path);
    void RemoveAllCoordinates();
    const char *GetCoordinates(int axis);
    ///@}

    ///@{
    /** Layers that the writer left in the file, to strip from both ends of x, y and z. */
    vtkSetVector3Macro(StoredGhostLayers, int);
    vtkGetVector3Macro(StoredGhostLayers, int);
    ///@}

    ///@{
    /** Apply the file's units, scale, offset and missing values. */
    vtkSetMacro(ApplyScaling, bool);
    vtkGetMacro(ApplyScaling, bool);
    ///@}

    ///@{
    /** Interpolate staggered components to one location. */
    vtkSetMacro(Collocate, bool);
    vtkGetMacro(Collocate, bool);
    ///@}

    ///@{
    /** The entry of an axis that is not space, time or components, such as an ensemble's member. */
    vtkSetMacro(ExtraIndex, int);
    vtkGetMacro(ExtraIndex, int);
    ///@}

    ///@{
    /** Multiplies z. A negative scale turns the mesh over. */
    vtkSetMacro(VerticalScale, double);
    vtkGetMacro(VerticalScale, double);
    ///@}

    ///@{
    /** For a refined mesh: -1 gives its blocks, and 0, 1, ... one uniform mesh at that level. */
    vtkSetClampMacro(Level, int, -1, VTK_INT_MAX);
    vtkGetMacro(Level, int);
    ///@}

    enum { SYSTEM_AUTO, SYSTEM_STORED, SYSTEM_CYLINDRICAL, SYSTEM_SPHERICAL, SYSTEM_GLOBE };
    ///@{
    /** What the coordinates mean. Any but the stored system may give a vtkStructuredGrid. */
    vtkSetClampMacro(CoordinateSystem, int, SYSTEM_AUTO, SYSTEM_GLOBE);
    vtkGetMacro(CoordinateSystem, int);
    ///@}

    ///@{
    /** For x, y and z. 1: the first sample follows the last. 2: the last is the first again. */
    vtkSetVector3Macro(Periodic, int);
    vtkGetVector3Macro(Periodic, int);
    ///@}

    enum { DISTRIBUTION_BLOCK, DISTRIBUTION_CYCLIC };
    ///@{
    /** One block for each rank, or a vtkPartitionedDataSet of blocks that are dealt round. */
    vtkSetClampMacro(Distribution, int, DISTRIBUTION_BLOCK, DISTRIBUTION_CYCLIC);
    vtkGetMacro(Distribution, int);
    ///@}

    ///@{
    /** The cells of a cyclic block. All zeros give whole chunks, about eight blocks a rank. */
    vtkSetVector3Macro(BlockSize, int);
    vtkGetVector3Macro(BlockSize, int);
    ///@}

    /** What was guessed and what was left out, a line each. */
    const char *GetNotes();

    ///@{
    /** Off: ghosts are read from the file, and ranks do not communicate. */
    vtkSetMacro(ExchangeGhosts, bool);
    vtkGetMacro(ExchangeGhosts, bool);
    vtkBooleanMacro(ExchangeGhosts, bool);
    ///@}

    ///@{
    /** For each rank. 0 shares the cores that this rank may use among the node's ranks. */
    vtkSetClampMacro(Threads, int, 0, VTK_INT_MAX);
    vtkGetMacro(Threads, int);
    ///@}

    ///@{
    /** MiB on each rank for decoded chunks that hold further steps. */
    vtkSetClampMacro(CacheSize, int, 0, VTK_INT_MAX);
    vtkGetMacro(CacheSize, int);
    ///@}

    /** Of the last update; empty if it succeeded. */
    const char *GetErrorMessage();

    void SetExecutive(vtkExecutive *executive) override;
    int ComputePipelineMTime(vtkInformation *request, vtkInformationVector **inputs,
                             vtkInformationVector *outputs, int port, vtkMTimeType *time) override;

    vtkHaloBlockReader(const vtkHaloBlockReader &) = delete;
    void operator=(const vtkHaloBlockReader &) = delete;

protected:
    vtkHaloBlockReader();
    ~vtkHaloBlockReader() override;

    int RequestDataObject(vtkInformation *, vtkInformationVector **,
                          vtkInformationVector *outputs) override;
    int RequestInformation(vtkInformation *, vtkInformationVector **,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *, vtkInformationVector **,
                    vtkInformationVector *outputs) override;

private:
    std::string Grid = "Auto";
    int GhostLevels = -1;
    int Centering = CENTERING_AUTO;
    int Region[6] = {0, -1, 0, -1, 0, -1};
    int Stride[3] = {1, 1, 1};
    std::string AxisOrder;
    bool OverrideGeometry = false;
    double Origin[3] = {0, 0, 0};
    double Spacing[3] = {1, 1, 1};
    std::vector<std::string> Coordinates;
    int StoredGhostLayers[3] = {0, 0, 0};
    bool ApplyScaling = true;
    bool Collocate = false;
    int ExtraIndex = 0;
    double VerticalScale = 1;
    std::vector<std::string> Vectors, DataFolders;
    int Preview = 0;
    int Level = -1;
    int CoordinateSystem = SYSTEM_AUTO;
    int Periodic[3] = {0, 0, 0};
    int Distribution = DISTRIBUTION_BLOCK;
    int BlockSize[3] = {0, 0, 0};
    bool ExchangeGhosts = true;
    int Threads = 0;
    int CacheSize = 1024;
    int ShareScan = SHARE_SCAN_AUTO;

    class vtkInternals;
    std::unique_ptr<vtkInternals> Internals;
};

#endif

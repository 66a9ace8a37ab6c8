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

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

class vtkStringArray;
struct hblock_reader;

// The library holds the settings, with their defaults and checks. These only pass them on.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define haloblockNumberMacro(name, type, stored)                          \
    void Set##name(type value)                                            \
    {                                                                     \
        SetNumbers(#name, {static_cast<double>(value)});                  \
    }                                                                     \
    type Get##name()                                                      \
    {                                                                     \
        return static_cast<type>(*static_cast<stored *>(Setting(#name))); \
    }
#define haloblockListMacro(name, type, count)        \
    void Set##name(const type values[count])         \
    {                                                \
        SetNumbers(#name, {values, values + count}); \
    }                                                \
    type *Get##name() VTK_SIZEHINT(count)            \
    {                                                \
        return static_cast<type *>(Setting(#name));  \
    }                                                \
    void Get##name(type values[count])               \
    {                                                \
        std::copy_n(Get##name(), count, values);     \
    }
#define haloblockVectorMacro(name, type)                                     \
    haloblockListMacro(name, type, 3) void Set##name(type x, type y, type z) \
    {                                                                        \
        const type values[] = {x, y, z};                                     \
        Set##name(values);                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define haloblockTextMacro(name)            \
    void Set##name(const std::string &text) \
    {                                       \
        PutText(#name, text.c_str());       \
    }                                       \
    std::string Get##name()                 \
    {                                       \
        return TextAt(#name, 0);            \
    }
#define haloblockTextsMacro(name, item) \
    void Add##item(const char *text)    \
    {                                   \
        PutText(#name, text);           \
    }                                   \
    void RemoveAll##name()              \
    {                                   \
        ClearTexts(#name);              \
    }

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
    enum CenteringMode { CENTERING_AUTO, CENTERING_POINTS, CENTERING_CELLS };
    enum { SYSTEM_AUTO, SYSTEM_STORED, SYSTEM_CYLINDRICAL, SYSTEM_SPHERICAL, SYSTEM_GLOBE };
    enum { DISTRIBUTION_BLOCK, DISTRIBUTION_CYCLIC };

    ///@{
    /** The settings, which the manual describes as the reader's properties. */
    // clang-format off
    haloblockTextsMacro(DataFolders, DataFolder)
    haloblockTextMacro(Grid)
    haloblockTextsMacro(Vectors, Vector)
    haloblockNumberMacro(Preview, int, int)
    haloblockListMacro(Region, int, 6)
    haloblockVectorMacro(Stride, int)
    haloblockNumberMacro(Level, int, int)
    haloblockNumberMacro(Centering, int, int)
    haloblockTextMacro(AxisOrder)
    haloblockTextMacro(Mask)
    haloblockVectorMacro(StoredGhostLayers, int)
    haloblockNumberMacro(OverrideGeometry, bool, int)
    haloblockVectorMacro(Origin, double)
    haloblockVectorMacro(Spacing, double)
    haloblockTextsMacro(Coordinates, Coordinates)
    haloblockNumberMacro(ApplyScaling, bool, int)
    haloblockNumberMacro(ExtraIndex, int, int)
    haloblockNumberMacro(CoordinateSystem, int, int)
    haloblockVectorMacro(Periodic, int)
    haloblockNumberMacro(VerticalScale, double, double)
    haloblockNumberMacro(Collocate, int, int)
    haloblockNumberMacro(Threads, int, int)
    haloblockNumberMacro(CacheSize, int, int)
    haloblockNumberMacro(Distribution, int, int)
    haloblockVectorMacro(BlockSize, int)
    haloblockNumberMacro(GhostLevels, int, int)
    haloblockNumberMacro(ExchangeGhosts, bool, int)
    haloblockNumberMacro(ShareScan, int, int)
    vtkBooleanMacro(ExchangeGhosts, bool);
    // clang-format on
    void SetRegion(int x0, int x1, int y0, int y1, int z0, int z1);
    const char *GetCoordinates(int axis);
    ///@}

    /** The values that Grid may take. */
    vtkStringArray *GetGridNames();

    ///@{
    /** The arrays of all grids. Those that are on and lie on the chosen grid are loaded. */
    int GetNumberOfFieldArrays();
    const char *GetFieldArrayName(int index);
    int GetFieldArrayStatus(const char *name);
    void SetFieldArrayStatus(const char *name, int status);
    ///@}

    /** Turning on a name that the run lacks makes updates fail. This forgets such names. */
    void ForgetNamedArrays();

    /** Lines on the meshes, the steps, and the memory that an update needs. */
    const char *GetSummary();
    /** The Region that is all of the chosen mesh. */
    const int *GetRegionBounds() VTK_SIZEHINT(6);

    /** What was guessed and what was left out, a line each. */
    const char *GetNotes();
    /** Of the last update; empty if it succeeded. */
    const char *GetErrorMessage();

#ifndef __VTK_WRAP__
    /** For the filters after it, and their guards. */
    hblock_reader *GetLibraryReader();
#endif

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
    void SetNumbers(const char *name, const std::vector<double> &values);
    void PutText(const char *name, const char *text);
    void GuardFilters();
    void ClearTexts(const char *name);
    void *Setting(const char *name);
    const char *TextAt(const char *name, int index);

    class vtkInternals;
    std::unique_ptr<vtkInternals> Internals;
};

#endif

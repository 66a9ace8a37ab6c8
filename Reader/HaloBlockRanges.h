// VTK arrays that have the library find their ranges.
#ifndef HaloBlockRanges_h
#define HaloBlockRanges_h

#include "front/haloblock_front.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>
#include <vtkWeakPointer.h>

#include <mutex>
#include <tuple>
#include <vector>

namespace haloblock
{

/**
 * VTK scans an array once for each kind of range, on one thread. This finds all kinds in one pass,
 * when the first is asked for, and keeps them until the array or its ghost marks are modified.
 */
class KnownRanges
{
public:
    virtual ~KnownRanges() = default;

    hblock_type Type = HBLOCK_UINT8;
    int Threads = 0;
    /** Ranges under any other marks are not kept, since a change in those would go unseen. */
    vtkWeakPointer<vtkDataArray> Marks;

protected:
    enum Part { Components, Magnitude };
    /** False if VTK must answer: its versions differ on empty ranges and huge values. */
    bool Answer(vtkDataArray *array, Part part, bool finite, const unsigned char *marks,
                unsigned char skipped, double *ends);

private:
    using ValuesState = std::tuple<vtkMTimeType, void *, vtkIdType, int>;
    using MarksState = std::tuple<vtkMTimeType, const void *, unsigned char>;

    std::mutex Lock;
    ValuesState ScannedValues;
    MarksState ScannedMarks;
    std::vector<hblock_ranges> Ranges;
};

/** An array of VTK's usual class for the type, which is a KnownRanges too. Its copies are plain. */
vtkSmartPointer<vtkDataArray> NewArray(hblock_type type);

} // namespace haloblock

#endif

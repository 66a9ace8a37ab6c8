#include "HaloBlockRanges.h"

#include <vtkTypeFloat32Array.h>
#include <vtkTypeFloat64Array.h>
#include <vtkTypeInt16Array.h>
#include <vtkTypeInt32Array.h>
#include <vtkTypeInt64Array.h>
#include <vtkTypeInt8Array.h>
#include <vtkTypeUInt16Array.h>
#include <vtkTypeUInt32Array.h>
#include <vtkTypeUInt64Array.h>
#include <vtkTypeUInt8Array.h>

namespace haloblock
{

bool KnownRanges::Answer(vtkDataArray *array, Part part, bool finite, const unsigned char *marks,
                         unsigned char skipped, double *ends)
{
    const std::lock_guard<std::mutex> guard(Lock);
    const int components = array->GetNumberOfComponents();
    const ValuesState values(array->GetMTime(), array->GetVoidPointer(0),
                             array->GetNumberOfTuples(), components);
    const bool marksAreOurs = marks && Marks && marks == Marks->GetVoidPointer(0);
    const MarksState marksNow(marksAreOurs ? Marks->GetMTime() : 0, marks, skipped);
    if (values != ScannedValues || (marks && (!marksAreOurs || marksNow != ScannedMarks))) {
        Ranges.resize(components + 1);
        if (hblock_find_ranges(Type, components, array->GetVoidPointer(0),
                               array->GetNumberOfTuples(), marks, skipped, Threads, Ranges.data(),
                               nullptr) != HBLOCK_OK)
            return false;
        ScannedValues = values;
        ScannedMarks = marksNow;
    }
    bool isOrdinary = part == Components || components > 1;
    for (int i = 0; i < (part == Components ? components : 1); i++) {
        const hblock_ranges &known = Ranges[part == Components ? i : components];
        const hblock_range range = marks ? (finite ? known.unmarked_and_finite : known.unmarked)
                                         : (finite ? known.finite : known.all);
        *ends++ = range.least;
        *ends++ = range.most;
        isOrdinary &= range.least < VTK_FLOAT_MAX && range.most > VTK_FLOAT_MIN;
    }
    return isOrdinary;
}

namespace
{

// It has no vtkTypeMacro, so that it keeps the name of Base, and NewInstance gives a Base.
template <class Base> class RangedArray : public Base, public KnownRanges
{
public:
    static vtkDataArray *Make(hblock_type type)
    {
        auto *array = new RangedArray;
        array->InitializeObjectBase();
        array->Type = type;
        return array;
    }

protected:
#define ANSWER(Method, part, finite)                                                      \
    bool Method(double *ends) override                                                    \
    {                                                                                     \
        return Method(ends, nullptr, 0);                                                  \
    }                                                                                     \
    bool Method(double *ends, const unsigned char *marks, unsigned char skipped) override \
    {                                                                                     \
        return Answer(this, part, finite, marks, skipped, ends) ||                        \
               vtkDataArray::Method(ends, marks, skipped);                                \
    }

    ANSWER(ComputeScalarRange, Components, false)
    ANSWER(ComputeFiniteScalarRange, Components, true)
    ANSWER(ComputeVectorRange, Magnitude, false)
    ANSWER(ComputeFiniteVectorRange, Magnitude, true)
};

} // namespace

vtkSmartPointer<vtkDataArray> NewArray(hblock_type type)
{
    static vtkDataArray *(*const makers[])(hblock_type) = {
        RangedArray<vtkTypeInt8Array>::Make,    RangedArray<vtkTypeUInt8Array>::Make,
        RangedArray<vtkTypeInt16Array>::Make,   RangedArray<vtkTypeUInt16Array>::Make,
        RangedArray<vtkTypeInt32Array>::Make,   RangedArray<vtkTypeUInt32Array>::Make,
        RangedArray<vtkTypeInt64Array>::Make,   RangedArray<vtkTypeUInt64Array>::Make,
        RangedArray<vtkTypeFloat32Array>::Make, RangedArray<vtkTypeFloat64Array>::Make};
    return vtkSmartPointer<vtkDataArray>::Take(makers[type](type));
}

} // namespace haloblock

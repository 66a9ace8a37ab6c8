#include "HaloBlockArrays.h"

#include <vtkDataSetAttributes.h>
#include <vtkStringArray.h>

#include <algorithm>
#include <cstring>

namespace haloblock
{

vtkSmartPointer<vtkDataArray> NewArray(hblock_type type)
{
    static const int types[] = {VTK_TYPE_INT8,    VTK_TYPE_UINT8,  VTK_TYPE_INT16, VTK_TYPE_UINT16,
                                VTK_TYPE_INT32,   VTK_TYPE_UINT32, VTK_TYPE_INT64, VTK_TYPE_UINT64,
                                VTK_TYPE_FLOAT32, VTK_TYPE_FLOAT64};
    return vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(types[type]));
}

vtkSmartPointer<vtkDataArray> ShareBuffer(const char *name, hblock_type type, int components,
                                          void *buffer, vtkIdType tuples)
{
    vtkSmartPointer<vtkDataArray> array = NewArray(type);
    array->SetName(name);
    array->SetNumberOfComponents(components);
    if (buffer) {
        hblock_buffer_retain(buffer);
        array->SetVoidArray(buffer, tuples * components, 0,
                            vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
        array->SetArrayFreeFunction(hblock_buffer_release);
    }
    return array;
}

// The buffer starts zeroed, and pages that hold no ghost are never touched.
vtkSmartPointer<vtkDataArray> MarkGhosts(const hblock_box &all, const hblock_box &owned)
{
    constexpr unsigned char ghost = vtkDataSetAttributes::DUPLICATECELL;
    static_assert(ghost == vtkDataSetAttributes::DUPLICATEPOINT, "one mark serves both");
    const int64_t count = hblock_box_volume(all), width = all.hi[0] - all.lo[0];
    void *buffer = hblock_buffer_create(static_cast<size_t>(count));
    if (!buffer)
        return nullptr;
    auto *row = static_cast<unsigned char *>(buffer);
    for (int64_t z = all.lo[2]; z < all.hi[2]; z++) {
        for (int64_t y = all.lo[1]; y < all.hi[1]; y++, row += width) {
            if (z < owned.lo[2] || z >= owned.hi[2] || y < owned.lo[1] || y >= owned.hi[1]) {
                std::fill_n(row, width, ghost);
            } else {
                std::fill_n(row, owned.lo[0] - all.lo[0], ghost);
                std::fill(row + (owned.hi[0] - all.lo[0]), row + width, ghost);
            }
        }
    }
    auto marks =
        ShareBuffer(vtkDataSetAttributes::GhostArrayName(), HBLOCK_UINT8, 1, buffer, count);
    hblock_buffer_release(buffer);
    return marks;
}

static vtkSmartPointer<vtkAbstractArray> CopyValues(const hblock_attribute &attribute)
{
    const auto count = static_cast<vtkIdType>(attribute.count);
    if (attribute.type == HBLOCK_TEXT) {
        auto texts = vtkSmartPointer<vtkStringArray>::New();
        for (vtkIdType i = 0; i < count; i++)
            texts->InsertNextValue(static_cast<const char *const *>(attribute.values)[i]);
        return texts;
    }
    vtkSmartPointer<vtkDataArray> numbers = NewArray(attribute.type);
    numbers->SetNumberOfTuples(count);
    std::memcpy(numbers->GetVoidPointer(0), attribute.values,
                attribute.count * hblock_type_size(attribute.type));
    return numbers;
}

void AddAttributes(vtkFieldData *data, const hblock_attributes &attributes,
                   const std::string &prefix, const std::string &prefixIfTaken)
{
    for (size_t i = 0; i < attributes.count; i++) {
        if (attributes.items[i].count == 0)
            continue;
        std::string name = prefix + attributes.items[i].name;
        if (data->HasArray(name.c_str()))
            name.insert(0, prefixIfTaken);
        const vtkSmartPointer<vtkAbstractArray> values = CopyValues(attributes.items[i]);
        values->SetName(name.c_str());
        data->AddArray(values);
    }
}

} // namespace haloblock

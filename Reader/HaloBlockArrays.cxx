#include "HaloBlockArrays.h"
#include "HaloBlockRanges.h"

#include <vtkStringArray.h>

#include <cstring>

namespace haloblock
{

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
    numbers->SetNumberOfComponents(attribute.width ? attribute.width : 1);
    numbers->SetNumberOfValues(count);
    std::memcpy(numbers->GetVoidPointer(0), attribute.values,
                attribute.count * hblock_type_size(attribute.type));
    return numbers;
}

void AddAttributes(vtkFieldData *data, const hblock_attributes &attributes)
{
    for (size_t i = 0; i < attributes.count; i++) {
        const vtkSmartPointer<vtkAbstractArray> values = CopyValues(attributes.items[i]);
        values->SetName(attributes.items[i].name);
        data->AddArray(values);
    }
}

} // namespace haloblock

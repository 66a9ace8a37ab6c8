"""The library's buffers and attributes as VTK arrays."""
import ctypes
from typing import Any, Optional

from vtkmodules import vtkCommonCore

from ._library import TEXT, library, memory_at

CLASSES = [getattr(vtkCommonCore, f"vtkType{name}Array") for name in
           "Int8 UInt8 Int16 UInt16 Int32 UInt32 Int64 UInt64 Float32 Float64".split()]
UINT8, INT32, FLOAT32, FLOAT64 = 1, 4, 8, 9
MARKS = "vtkGhostType"
# The letter that C++ puts in a symbol for each of VTK's types.
_LETTERS = {2: "c", 3: "h", 4: "s", 5: "t", 6: "i", 7: "j", 8: "l", 9: "m", 10: "f", 11: "d",
            15: "a", 16: "x", 17: "y"}
_VTK = ctypes.PyDLL(getattr(vtkCommonCore, "__file__", None))


def address_in(mangled: Optional[str]) -> int:
    """VTK gives Python a pointer as in "_00007f12_p_void"."""
    return int(mangled.split("_")[1], 16) if mangled else 0


def share_buffer(name: Optional[bytes], kind: int, components: int, buffer: Optional[int],
                 samples: int) -> Any:
    array = CLASSES[kind]()
    array.SetName(name)
    array.SetNumberOfComponents(components)
    if buffer:
        # Python cannot see a shallow copy outlive the array, so VTK itself must release the
        # buffer. The method for that is not wrapped.
        letter = _LETTERS[array.GetDataType()]
        set_free_function = getattr(
            _VTK, f"_ZN23vtkAOSDataArrayTemplateI{letter}E20SetArrayFreeFunctionEPFvPvE")
        library.hblock_buffer_retain(ctypes.c_void_p(buffer))
        array.SetVoidArray(memory_at(buffer, 1), samples * components, 0,
                           array.VTK_DATA_ARRAY_USER_DEFINED)
        set_free_function(ctypes.c_void_p(address_in(array.__this__)),
                          library.hblock_buffer_release)
    return array


def wrap(array: Any) -> Any:
    """Of an hblock_output_array."""
    values = share_buffer(array.name, array.type, array.components, array.values, array.samples)
    for component in range(array.components if array.component_names else 0):
        values.SetComponentName(component, array.component_names[component])
    return values


def copy_attribute(attribute: Any) -> Any:
    if attribute.type == TEXT:
        array = vtkCommonCore.vtkStringArray()
        for text in ctypes.cast(attribute.values,
                                ctypes.POINTER(ctypes.c_char_p))[:attribute.count]:
            array.InsertNextValue(text)
    else:
        array = CLASSES[attribute.type]()
        array.SetNumberOfComponents(attribute.width or 1)
        array.SetNumberOfValues(attribute.count)
        ctypes.memmove(address_in(array.GetVoidPointer(0)), attribute.values,
                       attribute.count * array.GetDataTypeSize())
    array.SetName(attribute.name)
    return array

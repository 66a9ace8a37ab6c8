#ifndef HaloBlockCall_h
#define HaloBlockCall_h

#include <string>

class vtkObjectBase;

namespace haloblock
{

/** Calls a method by its name, as ParaView's proxies do, so that its library need not be linked.
 * Returns its text or its whole numbers. Without ParaView it does nothing. */
std::string Call(vtkObjectBase *object, const char *method, const char *argument = nullptr);

} // namespace haloblock

#endif

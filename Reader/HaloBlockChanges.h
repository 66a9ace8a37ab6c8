// Carries out a guard's steps on VTK's data. No call changes the data that it is given.
#ifndef HaloBlockChanges_h
#define HaloBlockChanges_h

#include "front/haloblock_front.h"

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

class vtkMultiProcessController;

namespace haloblock
{

using Data = vtkSmartPointer<vtkDataObject>;

Data Changed(vtkDataObject *data, const hblock_changes &changes);
Data Merged(vtkDataObject *data);
Data AsMultiblock(vtkDataObject *data);
/** Collective. */
Data Spread(vtkDataObject *data);
bool IsSurface(vtkDataObject *data);
/** These three are collective, unless there is no controller. */
Data WithGhosts(vtkDataObject *data, vtkMultiProcessController *controller);
Data GatheredSurface(vtkDataObject *data, vtkMultiProcessController *controller);
Data SentToLast(vtkDataObject *data, vtkMultiProcessController *controller);
/** Gives each block of `to` the marks that its twin in `from` has, or none. */
void CopyMarks(vtkDataObject *from, vtkDataObject *to);

} // namespace haloblock

#endif

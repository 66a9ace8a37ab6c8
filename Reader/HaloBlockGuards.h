// Applies the library's table of guards to the filters after a reader.
#ifndef HaloBlockGuards_h
#define HaloBlockGuards_h

class vtkAlgorithm;

namespace haloblock
{

/** Guards each filter downstream that the table names. Returns the ghost levels that they need. */
int GuardFiltersAfter(vtkAlgorithm *source);

} // namespace haloblock

#endif

// A piece that the library has read, as VTK data sets.
#ifndef HaloBlockBlocks_h
#define HaloBlockBlocks_h

#include "haloblock.h"

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

namespace haloblock
{

struct LoadedPiece {
    const hblock_file *File;
    const hblock_piece_request &Request;
    const hblock_mesh &Mesh;
    const hblock_piece *Piece;
};

/** An image or a rectilinear grid, as the mesh needs, or a partitioned data set for many. */
vtkSmartPointer<vtkDataObject> NewOutput(const hblock_mesh &mesh, bool isCyclic);
/** A piece with no block gives an empty data set, with arrays of no length, or no partition. */
hblock_status FillOutput(const LoadedPiece &loaded, vtkDataObject *output, hblock_error *error);
/** The attributes of the file, the step and the arrays, and the notes. */
void FillFieldData(const LoadedPiece &loaded, vtkFieldData *data);
/** A line for each array, at verbosity 1. */
void LogCosts(const LoadedPiece &loaded);
/** Sets the error, and returns its status. */
hblock_status Fail(hblock_error *error, hblock_status status, const std::string &message);

} // namespace haloblock

#endif

// One structured grid whose blocks lie on several ranks, whatever made them.
#ifndef HaloBlockSpreadGrid_h
#define HaloBlockSpreadGrid_h

#include "haloblock.h"

#include <vtkDataSet.h>

#include <string>
#include <vector>

class vtkMultiProcessController;

namespace haloblock
{

/** Indices count from the first point of the whole. */
class SpreadGrid
{
public:
    struct Block {
        vtkDataSet *Data;
        hblock_box Points, Cells;
    };
    struct Array {
        std::string Name;
        bool OnCells;
        hblock_type Type;
        int Components;
    };

    /** Collective. */
    hblock_status Survey(const hblock_comm *comm, vtkDataObject *input, hblock_error *error);

    /** Each sample counts in one block: a point goes with the cell above it, or else below it. */
    hblock_box CountedBox(const Block &block, bool onCells, int normal) const;
    /** Marks the ghosts and the blanked samples in that box. It is empty if there are none. */
    std::vector<uint8_t> SkippedSamples(const Block &block, bool onCells) const;

    std::vector<Block> Blocks; ///< This rank's. The rest is of the whole.
    hblock_box Points = {}, Cells = {};
    std::vector<double> Positions[3];
    std::vector<Array> Arrays; ///< Those on points come first.

private:
    hblock_status Collect(vtkDataObject *input, hblock_error *error);
    void Measure(vtkMultiProcessController *ranks);
    bool HasOverlaps(vtkMultiProcessController *ranks) const;
    bool Locate(vtkMultiProcessController *ranks);
    bool RepeatsFirstPlane(int axis) const;
    void ListArrays(vtkMultiProcessController *ranks);

    int64_t Period[3] = {};
};

} // namespace haloblock

#endif

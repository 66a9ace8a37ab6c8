#ifndef HaloBlockRanks_h
#define HaloBlockRanks_h

#include "front/haloblock_front.h"

class vtkMultiProcessController;

namespace haloblock
{

/** The global controller, if each of its ranks has its own piece and there are several. */
vtkMultiProcessController *ControllerOf(int piece, int pieces);

/** The ranks that execute one request together, if there are any. */
class Ranks
{
public:
    /** Collective if `communicate` and each rank of the global controller has its own piece. */
    Ranks(int piece, int pieces, bool communicate);
    /** Collective. All ranks of the global controller, if there are several. */
    Ranks();
    ~Ranks();
    Ranks(const Ranks &) = delete;
    Ranks &operator=(const Ranks &) = delete;

    hblock_comm *Comm = nullptr; ///< Null if this rank works alone.
    hblock_error Error = {};     ///< Set on all ranks if they could not be joined.

private:
    void Join(vtkMultiProcessController *controller);
};

/** Whether each rank runs the user's script by itself. */
bool IsSymmetric();
} // namespace haloblock

#endif

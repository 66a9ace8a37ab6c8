#ifndef HaloBlockRanks_h
#define HaloBlockRanks_h

#include "haloblock.h"

namespace haloblock
{

/** The ranks that execute one request together, if there are any. */
class Ranks
{
public:
    /** Collective if `communicate` and each rank of the global controller has its own piece. */
    Ranks(int piece, int pieces, bool communicate);
    ~Ranks();
    Ranks(const Ranks &) = delete;
    Ranks &operator=(const Ranks &) = delete;

    hblock_comm *Comm = nullptr; ///< Null if this rank works alone.
    hblock_error Error = {};     ///< Set on all ranks if they could not be joined.
};

} // namespace haloblock

#endif

#include "HaloBlockRanks.h"

#ifdef HBLOCK_WITH_MPI
#include <vtkMPI.h>
#include <vtkMPICommunicator.h>
#include <vtkMultiProcessController.h>
#endif

namespace haloblock
{

// The controller is fetched each time: ParaView replaces it for time compartments.
Ranks::Ranks(int piece, int pieces, bool communicate)
{
#ifdef HBLOCK_WITH_MPI
    vtkMultiProcessController *controller = vtkMultiProcessController::GetGlobalController();
    if (!communicate || !controller ||
        !hblock_pieces_match_ranks(piece, pieces, controller->GetLocalProcessId(),
                                   controller->GetNumberOfProcesses()))
        return;
    if (auto *mpi = vtkMPICommunicator::SafeDownCast(controller->GetCommunicator()))
        hblock_comm_create(*mpi->GetMPIComm()->GetHandle(), &Comm, &Error);
#else
    (void)piece, (void)pieces, (void)communicate;
#endif
}

Ranks::~Ranks()
{
    hblock_comm_destroy(&Comm);
}

} // namespace haloblock

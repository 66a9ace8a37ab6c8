#include "HaloBlockRanks.h"

#include <vtkMultiProcessController.h>

#ifdef HBLOCK_WITH_MPI
#include <vtkMPI.h>
#include <vtkMPICommunicator.h>
#endif
#if VTK_MODULE_ENABLE_ParaView_RemotingCore
#include <vtkProcessModule.h>
#endif

namespace haloblock
{
// The controller is fetched each time: ParaView replaces it for time compartments.
vtkMultiProcessController *ControllerOf(int piece, int pieces)
{
    vtkMultiProcessController *controller = vtkMultiProcessController::GetGlobalController();
    return controller && hblock_pieces_match_ranks(piece, pieces, controller->GetLocalProcessId(),
                                                   controller->GetNumberOfProcesses())
               ? controller
               : nullptr;
}

Ranks::Ranks(int piece, int pieces, bool communicate)
{
    if (communicate && ControllerOf(piece, pieces))
        Join(ControllerOf(piece, pieces));
}

Ranks::Ranks()
{
    vtkMultiProcessController *controller = vtkMultiProcessController::GetGlobalController();
    if (controller && controller->GetNumberOfProcesses() > 1)
        Join(controller);
}

void Ranks::Join(vtkMultiProcessController *controller)
{
#ifdef HBLOCK_WITH_MPI
    if (auto *mpi = vtkMPICommunicator::SafeDownCast(controller->GetCommunicator()))
        hblock_comm_create(*mpi->GetMPIComm()->GetHandle(), &Comm, &Error);
#else
    (void)controller;
#endif
}

Ranks::~Ranks()
{
    hblock_comm_destroy(&Comm);
}

bool IsSymmetric()
{
#if VTK_MODULE_ENABLE_ParaView_RemotingCore
    return vtkProcessModule::GetSymmetricMPIMode();
#else
    return true;
#endif
}
} // namespace haloblock

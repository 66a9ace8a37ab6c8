#!/usr/bin/env bash
# Prints the settings with which Open MPI runs as root, on fewer cores than ranks, and talks only on
# this machine. Their names changed in version 5, which complains of the old ones.
echo OMPI_ALLOW_RUN_AS_ROOT=1
echo OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
echo OMPI_MCA_pml=ob1
if [[ $(ompi_info --version 2>/dev/null) == *" v"[1-4].* ]]; then
    printf 'OMPI_MCA_%s\n' rmaps_base_oversubscribe=1 btl=self,vader oob_tcp_if_include=lo
    [[ ${1:-} != --crowded ]] ||
        printf 'OMPI_MCA_%s\n' hwloc_base_binding_policy=none btl_vader_single_copy_mechanism=none
else
    printf '%s\n' PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_btl=self,sm \
        PRTE_MCA_prte_if_include=lo
    [[ ${1:-} != --crowded ]] ||
        printf '%s\n' PRTE_MCA_hwloc_default_binding_policy=none OMPI_MCA_smsc=^cma
fi
[[ ${1:-} != --crowded ]] || echo OMPI_MCA_mpi_yield_when_idle=1

#!/usr/bin/env bash
# Prints the settings with which Open MPI runs as root, on fewer cores than ranks, and talks only on
# this machine. With --crowded, ranks also share their cores politely. Versions 5 and 6 each renamed
# some, and complain of the old names.
settings=(OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1)
settings+=(HYDRA_IFACE=lo "UCX_TLS=self,sm") # The same for MPICH.
crowded=(OMPI_MCA_mpi_yield_when_idle=1)
case $(ompi_info --version 2>/dev/null) in
*" v"[1-4].*)
    settings+=(OMPI_MCA_{rmaps_base_oversubscribe=1,btl='self,vader',oob_tcp_if_include=lo})
    crowded+=(OMPI_MCA_{hwloc_base_binding_policy,btl_vader_single_copy_mechanism}"=none")
    ;;
*" v5."*)
    # Its launcher will not start with the loopback interface alone, but uses none on one machine.
    settings+=(PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "OMPI_MCA_btl=self,sm")
    crowded+=(PRTE_MCA_hwloc_default_binding_policy=none)
    ;;
*)
    settings+=(PRTE_MCA_{mapby=:oversubscribe,prte_if_include=lo} "OMPI_MCA_btl=self,sm")
    crowded+=(PRTE_MCA_bindto=none)
    ;;
esac
[[ ${1:-} != --crowded ]] || settings+=("${crowded[@]}")
printf '%s\n' "${settings[@]}"

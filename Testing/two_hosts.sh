#!/usr/bin/env bash
# Runs tests of values and pictures on two hosts, made from network namespaces, with two ranks each.
# It needs root, iproute2, and a finished `./run test`.
set -euo pipefail
script=$(realpath "${BASH_SOURCE[0]}")
testing=$(dirname "$script")
build=$testing/../build

# mpirun calls this script in place of ssh.
if [[ ${1:-} == --enter ]]; then
    exec ip netns exec "$2" unshare --uts sh -c "hostname $2; ${*:3}"
fi

hosts=("hb$$a" "hb$$b")
trap 'for host in "${hosts[@]}"; do ip netns delete "$host"; done' EXIT
for host in "${hosts[@]}"; do ip netns add "$host"; done
ip -n "${hosts[0]}" link add wire type veth peer name wire netns "${hosts[1]}"
for i in 0 1; do
    ip -n "${hosts[i]}" address add "10.77.0.$((i + 1))/24" dev wire
    ip -n "${hosts[i]}" link set wire up
    ip -n "${hosts[i]}" link set lo up
done

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp OMPI_MCA_btl_tcp_if_include=wire
export OMPI_MCA_oob_tcp_if_include=wire OMPI_MCA_plm_rsh_agent="$script --enter"
export OMP_WAIT_POLICY=passive CMOCKA_TEST_ABORT=1 PYTHONDONTWRITEBYTECODE=1
export PYTHONPATH=$testing:$testing/Plugin HALOBLOCK_DATA=$testing/../Data
PV_PLUGIN_PATH=$(echo "$build"/lib/paraview-*/plugins)
export PV_PLUGIN_PATH

on_both() {
    timeout 300 xvfb-run -a -s "-screen 0 1280x1024x24 -noreset -ac" "$script" --enter "${hosts[0]}" \
        mpirun --host "${hosts[0]}:2,${hosts[1]}:2" --bind-to none "${@@Q}"
}

bytes_sent() {
    ip netns exec "${hosts[1]}" cat /sys/class/net/wire/statistics/tx_bytes
}

mkdir -p "$build/Testing/Output/two-hosts"
cd "$build/Testing/Output/two-hosts"
(($(on_both hostname | sort -u | wc -l) == 2))
for name in halo read write; do on_both "$build/bin/test_$name"; done
on_both pvbatch --dr --symmetric "$testing/Plugin/test_pieces.py"
for name in filters images; do on_both pvbatch --dr "$testing/Plugin/test_$name.py"; done
echo "Values and pictures are those of one rank. The second host sent $(bytes_sent) bytes."

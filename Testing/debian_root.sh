#!/usr/bin/env bash
# debian_root.sh SUITE COMMAND...: runs a command on this checkout, in a root of another Debian.
# The root is made on first use. It has its own build folder, and its mounts end with the command.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
suite=$1
root=$(realpath -m "${HALOBLOCK_ROOTS:-$checkout/build}/debian-$suite")

make_root() {
    local mirror
    # shellcheck disable=SC2016 # apt fills in the variable.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    echo "Making Debian $suite in $root"
    rm -rf --one-file-system "$root"
    mkdir -p "$root"
    unshare --mount debootstrap --variant=minbase "$suite" "$root" "$mirror" >"$root.log" ||
        { tail "$root.log" >&2 && exit 1; }
    # The root reaches the mirror in the way that this machine does.
    apt-config dump | sed -En '/^Acquire::(https?::Proxy|Check-)/p' >"$root/etc/apt/apt.conf.d/host"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
    mkdir "$root"/{corpus,build,checkout}
}

enter() {
    cp /etc/hosts /etc/resolv.conf "$root/etc"
    mount -t proc proc "$root/proc"
    mount --rbind /dev "$root/dev"
    mount --rbind /sys "$root/sys"
    mkdir -p {"$checkout","$root"}/build/portable/downloads
    mount --bind "$checkout" "$root/checkout"
    mount --bind "$root/build" "$root/checkout/build"
    mount --bind -o ro "$checkout/build/portable/downloads" "$root/checkout/build/portable/downloads"
    [[ -z ${HALOBLOCK_CORPUS:-} ]] || mount --bind -o ro "$HALOBLOCK_CORPUS" "$root/corpus"
    exec chroot "$root" env -i -C /checkout PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
        ${CI:+"CI=$CI"} ${HALOBLOCK_CORPUS:+HALOBLOCK_CORPUS=/corpus} "$@"
}

if ((EUID != 0)); then
    exec sudo --preserve-env=HALOBLOCK_ROOTS,HALOBLOCK_CORPUS,CI "$0" "$@"
elif [[ -z ${HALOBLOCK_HAS_OWN_MOUNTS:-} ]]; then
    [[ -d $root/checkout ]] || make_root
    HALOBLOCK_HAS_OWN_MOUNTS=1 exec unshare --mount "$0" "$@"
fi
enter "${@:2}"

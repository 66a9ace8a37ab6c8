# shellcheck shell=bash
# Completion for haloblock. The options come from its own help.
_haloblock() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --axis) choices="x y z" ;;
    --centering) choices="points cells" ;;
    --compression) choices="none gzip zstd" ;;
    --coordinate-system) choices="auto stored cylindrical spherical globe" ;;
    --project) choices="integral mean min max" ;;
    --weights) choices="auto cartesian sphere" ;;
    *)
        if ((COMP_CWORD == 1)); then
            choices="info profile convert picture --help --version"
        elif [[ $word == -* ]]; then
            choices=$("${COMP_WORDS[0]}" --help | grep -oE -- '--[a-z][a-z-]+' | sort -u)
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _haloblock haloblock

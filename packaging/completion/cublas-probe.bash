# shellcheck shell=bash
_cublas_probe() {
    local word=${COMP_WORDS[COMP_CWORD]#=} offer=
    local before=${COMP_WORDS[*]:0:COMP_CWORD}
    if ((COMP_CWORD == 1)); then
        offer='replay run --help --version'
    elif [[ $before == *' --format' || $before == *' --format =' ]]; then
        offer='text json sarif github html'
    elif [[ $word != -* || "$before " == *' -- '* ]]; then
        : # Bash offers files
    elif [[ ${COMP_WORDS[1]} == replay ]]; then
        offer='--format --gpu --host-model --timeout --help'
    elif [[ ${COMP_WORDS[1]} == run ]]; then
        offer='--format --log-file --suppressions --halt-on-error --error-exitcode --findings
               --unified-memory --no-pytorch-cache --help'
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word")
}
complete -o default -F _cublas_probe cublas-probe

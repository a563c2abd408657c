#compdef cublas-probe

if (( CURRENT == 2 )); then
    compadd -- replay run --help --version
    return
fi
shift words
(( CURRENT-- ))
local -a shared=('--format=[the form of the findings]:format:(text json sarif github html)' '--help')
case $words[1] in
replay)
    _arguments $shared \
        '--gpu[fail if there is no GPU]' \
        '--host-model[use OpenBLAS even if there is a GPU]' \
        '--timeout=[give up on a call after this long]:seconds: ' \
        ':findings:_files'
    ;;
run)
    _arguments -S $shared \
        '--log-file=[write reports there]:file:_files' \
        '*--suppressions=[ignore reports that match]:file:_files' \
        '--halt-on-error[end the program at the first report]' \
        '--error-exitcode=[the exit status if there was a report]:status: ' \
        '--findings=[tell which findings came true]:file:_files' \
        '--unified-memory[allow pageable host operands]' \
        '--no-pytorch-cache[give each tensor an allocation of its own]' \
        '*::program:_normal'
    ;;
esac

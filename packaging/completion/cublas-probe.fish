set -l replay '__fish_seen_subcommand_from replay'
set -l run '__fish_seen_subcommand_from run'

complete -c cublas-probe -l help
complete -c cublas-probe -n __fish_use_subcommand -l version
complete -c cublas-probe -n __fish_use_subcommand -f -a 'replay run'
complete -c cublas-probe -n "$replay; or $run" -l format -x -a 'text json sarif github html'
complete -c cublas-probe -n $replay -l gpu -d 'fail if there is no GPU'
complete -c cublas-probe -n $replay -l host-model -d 'use OpenBLAS even if there is a GPU'
complete -c cublas-probe -n $replay -l timeout -x -d 'give up on a call after this long'
complete -c cublas-probe -n $run -l log-file -r -d 'write reports there'
complete -c cublas-probe -n $run -l suppressions -r -d 'ignore reports that match'
complete -c cublas-probe -n $run -l halt-on-error -d 'end the program at the first report'
complete -c cublas-probe -n $run -l error-exitcode -x -d 'the exit status if there was a report'
complete -c cublas-probe -n $run -l findings -r -d 'tell which findings came true'
complete -c cublas-probe -n $run -l unified-memory -d 'allow pageable host operands'
complete -c cublas-probe -n $run -l no-pytorch-cache -d 'give each tensor an allocation of its own'

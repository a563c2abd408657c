// cublas-probe run
#pragma once

// Returns the exit status, or ends this process with the signal that ended the program.
int run_command(int argc, char **argv);

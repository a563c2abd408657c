#pragma once

// `cublas-probe replay`, whose own name is argv[0]. Returns the exit status.
int replay_command(int argc, char **argv);

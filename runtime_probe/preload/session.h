// This process's side of the session with `cublas-probe run`.
#pragma once

#include "runtime_probe/preload/call.h"

// NULL if there is no session to report to, and calls then pass through unchecked.
Ledger *session_ledger(void);

bool session_allows_host_memory(void);

// Counts the problem. The first time that it comes with this stack it is also sent, and then this
// returns only when it has been reported, and not at all if the command says to halt.
void session_report(Call *call, const Problem *problem);

void session_forget_parent(void); // after a fork

// Finds the routine that a caller would have reached without the preload library.
#pragma once

#include "runtime_probe/preload/call.h"

// Ends the process, as the dynamic linker would, if no library has the routine.
Entry *linker_resolve(const Routine *routine, const void *caller);

bool linker_is_cublas(const void *code); // cuBLAS calls cublasLt
void linker_locate(const void *code, CodeAddress *located);

// dlsym.c
typedef void *Lookup(void *handle, const char *name);
Lookup *real_dlsym(void);

// Answers a program's dlsym for a name that starts with "cublas".
void *linker_lookup(void *handle, const char *name, const void *caller);

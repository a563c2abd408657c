// How NVIDIA's CUDA samples read their options: see helper_cuda.h.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define EXIT_WAIVED 2

// clang-format off
#ifdef __cplusplus
#include <fstream>
#include <string>
extern "C" {
#endif
int checkCmdLineFlag(int, const char **, const char *), getCmdLineArgumentInt(int, const char **, const char *);
int getCmdLineArgumentString(int, const char **, const char *, char **);
float getCmdLineArgumentFloat(int, const char **, const char *);
char *sdkFindFilePath(const char *, const char *);
#ifdef __cplusplus
}
#endif
// clang-format on

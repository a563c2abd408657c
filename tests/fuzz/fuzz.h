// Each C file in this folder is a libFuzzer target, which scripts/fuzz builds and runs.
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

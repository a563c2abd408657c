#include "analyzer/frontend/c/host/models.h"

#include "common/text.h"

#include <string.h>
#include <unistd.h>

const char model_standard_headers[] = "algorithm array cmath functional iostream map memory mutex "
                                      "optional sstream string tuple unordered_map vector";
const char model_cuda_headers[] = "cublasLt.h cublas_v2.h cuda_bf16.h cuda_fp16.h cuda_runtime.h";

bool header_is_of_torch(const char *name)
{
    return word_is_among(name, "ATen/* c10/* torch/* THC/*");
}

bool header_is_of_pybind11(const char *name)
{
    return string_starts_with(name, "pybind11/") || strstr(name, "/include/pybind11/");
}

bool folder_is_of_torch(Arena *arena, const char *folder)
{
    // PyTorch's build writes this header. Extensions also name `torch/csrc/api/include` below it.
    const char *up = strstr(folder, "torch/csrc/api/include") ? "/../../../.." : "";
    return access(string_format(arena, "%s%s/ATen/core/TensorBody.h", folder, up), F_OK) == 0 &&
           access(string_format(arena, "%s%s/c10/macros/Macros.h", folder, up), F_OK) == 0;
}

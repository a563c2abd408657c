// PyTorch, as extensions use it. This is read in place of any of its headers.
#pragma once

// The prelude has these, which PyTorch's own headers bring too: see host/models.c.
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cublas_tidy/pybind11.h>
#include <cublas_tidy/tensor.h>

// Each part needs those before it.
// clang-format off
#include <cublas_tidy/torch/library.h>
#include <cublas_tidy/torch/macros.h>
#include <cublas_tidy/torch/options.h>
#include <cublas_tidy/torch/tensor.h>
#include <cublas_tidy/torch/functions.h>
#include <cublas_tidy/torch/cuda.h>
// clang-format on

// The libraries that are read as models, with bodies, in place of their own headers.
#pragma once

#include "common/arena.h"

#include <stdbool.h>

// Where clang is told that the models are. No such folder exists.
#define MODEL_FOLDER "/cublas-tidy-builtin/model"

#define TORCH_MODEL "cublas_tidy/torch.h"
#define PYBIND11_MODEL "cublas_tidy/pybind11.h"

// What a model's own headers include, and so is worth precompiling.
extern const char model_standard_headers[], model_cuda_headers[];

bool header_is_of_torch(const char *name);
bool header_is_of_pybind11(const char *name);
bool folder_is_of_torch(Arena *arena, const char *folder); // as installed, not its sources

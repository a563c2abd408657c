// pybind11, with NumPy's arrays. This is read in place of any of its headers.
#pragma once

// pybind11's own headers bring these too.
#include <array>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <sys/types.h>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <cublas_tidy/tensor.h>

// Each part needs those before it.
// clang-format off
#include <cublas_tidy/pybind11/objects.h>
#include <cublas_tidy/pybind11/numpy.h>
// clang-format on

// The rest of the helpers of NVIDIA's CUDA samples: see helper_cuda.h.
#pragma once

#ifdef __cplusplus
#include <algorithm>
#include <assert.h>
#include <helper_string.h>
#include <helper_timer.h>
#include <iostream>
#include <math.h>
#include <vector>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

bool sdkCompareL2fe(const float *, const float *, unsigned, float) noexcept;
#endif

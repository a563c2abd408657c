// Stand-ins for the libraries' headers, generated from the contract, for machines without a
// toolkit.
#pragma once

#include "common/embedded.h"

// The text is valid as C and as C++. It may include another of these headers, <stddef.h>,
// <stdint.h>, <cuda_runtime.h> (for cudaStream_t), <cuComplex.h>, <cuda_fp16.h>, <cuda_bf16.h>
// and <hip/hip_runtime_api.h>.
extern const EmbeddedFile declared_headers[]; // by a name such as "cublas_v2.h"

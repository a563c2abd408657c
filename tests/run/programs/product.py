"""product.py [overrun]

Prints a digest of two CuPy products. With `overrun`, it then gives cuBLAS too large an ldc.
"""

import hashlib
import sys

import cupy
import numpy
from cupy_backends.cuda.libs import cublas

M, N, K = 128, 64, 32

generator = numpy.random.default_rng(1)
a = cupy.asarray(generator.random((M, K), dtype=numpy.float32))
b = cupy.asarray(generator.random((K, N), dtype=numpy.float32))
c = a @ b
batch = cupy.stack([a, a]) @ cupy.stack([b, b])
print(hashlib.sha256(c.get().tobytes() + batch.get().tobytes()).hexdigest()[:16])

if sys.argv[1:] == ["overrun"]:
    one = numpy.ones(1, dtype=numpy.float32)
    scale = one.ctypes.data
    left, right, result = a.data.ptr, b.data.ptr, c.data.ptr
    handle = cupy.cuda.device.get_cublas_handle()
    cublas.sgemm(handle, 0, 0, M, N, K, scale, left, M, right, K, scale, result, M + 1)
    cupy.cuda.Device().synchronize()

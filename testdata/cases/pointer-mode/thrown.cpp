// An exception skips the statement that sets the mode back.
#include "../cases.h"

#include <cstdio>
#include <stdexcept>

static cublasHandle_t handle;

static void require_rows(int rows)
{
    if (rows > 64)
        throw std::length_error("too many rows");
}

int main(int count, char **arguments)
{
    handle = new_handle();
    try {
        cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
        require_rows(atoi(arguments[1]));
        cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
    } catch (const std::exception &error) {
        fprintf(stderr, "%s\n", error.what());
    }
    cublasSscal(handle, 8, &one, matrix(8, 1), 1); // expect: pointer-mode
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
    cublasSscal(handle, 8, &one, matrix(8, 1), 1); // verdict: proved
}

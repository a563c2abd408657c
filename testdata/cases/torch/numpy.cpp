// NumPy's arrays, through pybind11.
#include "../cases.h"

#undef N
#undef T
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

namespace py = pybind11;
using Dense = py::array_t<float, py::array::c_style | py::array::forcecast>;

static float *to_device(const Dense &a)
{
    if (a.ndim() != 2)
        throw py::value_error("not a matrix");
    return upload(a.data(), a.size());
}

Dense by_rows(Dense a, Dense b)
{
    float *x = to_device(a), *y = to_device(b);
    const int m = a.shape(0), k = a.shape(1), n = b.shape(1);
    if (b.shape(0) != k)
        throw py::value_error("the sizes differ");
    float *z = unwritten(m, n);
    cublasSgemm(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, y, n, x, k, &zero, z, n); // verdict: proved
    Dense c({m, n});
    cudaMemcpy(c.mutable_data(), z, c.nbytes(), cudaMemcpyDeviceToHost);
    return c;
}

void as_if_by_columns(Dense a, Dense b)
{
    float *x = to_device(a), *y = to_device(b);
    const int m = a.shape(0), k = a.shape(1), n = b.shape(1);
    if (b.shape(0) != k)
        throw py::value_error("the sizes differ");
    cublasSgemm(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, x, m, y, k, &zero, unwritten(m, n), m); // expect: row-major
}

void through_a_request(Dense a, Dense v)
{
    auto info = a.request(), vector = v.request();
    if (info.ndim != 2 || vector.ndim != 1 || vector.shape[0] != info.shape[1])
        throw std::runtime_error("the shapes do not fit");
    const int m = info.shape[0], n = info.shape[1];
    float *x = upload(info.ptr, info.size), *y = upload(vector.ptr, vector.size);
    cublasHandle_t h = new_handle();
    cublasSgemv(h, CUBLAS_OP_T, n, m, &one, x, n, y, 1, &zero, unwritten(m, 1), 1); // verdict: proved
    x = upload(info.ptr, m * n);
    cublasSgemv(h, CUBLAS_OP_N, m, n, &one, x, m, y, 1, &zero, unwritten(m, 1), 1); // expect: row-major
}

// Python may pass an array in either order, and so the layout is no evidence.
void in_any_order(py::array_t<float> a)
{
    py::buffer_info info = a.request();
    if (info.ndim != 2)
        throw std::runtime_error("not a matrix");
    const int m = info.shape[0], n = info.shape[1];
    float *x = upload(info.ptr, info.size);
    cublasSgemv(new_handle(), CUBLAS_OP_N, m, n, &one, x, m, matrix(n, 1), 1, &zero, matrix(m, 1), 1); // verdict: proved
}

void in_fortran_order(py::array_t<float, py::array::f_style> a)
{
    auto view = a.unchecked<2>();
    const int m = view.shape(0), n = view.shape(1);
    float *x = upload(a.data(), a.size());
    cublasSgemv(new_handle(), CUBLAS_OP_N, m, n, &one, x, m, matrix(n, 1), 1, &zero, matrix(m, 1), 1); // verdict: proved
}

void never_copied(py::array_t<float> x)
{
    py::buffer_info info = x.request();
    cublasSscal(new_handle(), info.size, &one, static_cast<float *>(info.ptr), 1); // expect: host-pointer
}

void sized_in_elements(py::array_t<double> x)
{
    double *copy, factor = 2;
    cudaMalloc(&copy, x.size());
    cudaMemcpy(copy, x.data(), x.size(), cudaMemcpyHostToDevice);
    cublasDscal(new_handle(), x.size(), &factor, copy, 1); // expect: out-of-bounds
}

void with_a_member_that_the_model_lacks(Dense x, py::dict options)
{
    x.squeeze();
    int length = options["length"].cast<int>();
    cublasSscal(new_handle(), length, &one, matrix(length, 1), 1); // verdict: proved
}

// Python is a caller too, so that the program's own proves nothing.
void halve(float *x, int n)
{
    cublasSscal(new_handle(), n, &one, x, 1); // verdict: conditional
}

void test_of_halve()
{
    halve(matrix(8, 1), 8);
}

PYBIND11_MODULE(example, m)
{
    m.doc() = "An example";
    m.def("by_rows", &by_rows, py::arg("a"), py::arg("b"), py::return_value_policy::move);
    m.def("halve", halve);
    m.def("scale", [](cublasHandle_t h, int n) {
        cublasSscal(h, n, &one, matrix(n, 1), 1); // verdict: conditional
    });
}

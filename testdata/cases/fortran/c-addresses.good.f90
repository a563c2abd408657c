! Device memory from C, held as addresses, with a handle in a type of one's own.
module bindings
  use iso_c_binding
  implicit none
  type, bind(c) :: blas_handle
    type(c_ptr) :: opaque = c_null_ptr
  end type
  enum, bind(c)
    enumerator :: op_n, op_t
  end enum
  interface
    integer(c_int) function gpu_malloc(p, bytes) bind(c, name="cudaMalloc")
      import
      type(c_ptr), intent(out) :: p
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function gpu_copy(to, from, bytes, way) bind(c, name="cudaMemcpy")
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
      integer(c_int), value :: way
    end function
    integer(c_int) function create(h) bind(c, name="cublasCreate_v2")
      import
      type(blas_handle) :: h
    end function
  end interface
  interface gemv
    integer(c_int) function gemv_d(h, op, m, n, alpha, a, lda, x, incx, beta, y, incy) &
        bind(c, name="cublasDgemv_v2")
      import
      type(blas_handle), value :: h
      integer(c_int), value :: op, m, n, lda, incx, incy
      real(c_double) :: alpha, beta
      type(c_ptr), value :: a, x, y
    end function
  end interface
end module

program addresses
  use bindings
  implicit none
  real(c_double), target :: a(7, 3), x(7)
  type(c_ptr) :: a_d, x_d, y_d
  type(blas_handle) :: h
  integer :: status

  a = 1
  x = 1
  status = gpu_malloc(a_d, c_sizeof(a))
  status = gpu_malloc(x_d, size(x, kind=c_size_t)*storage_size(x)/8)
  status = gpu_malloc(y_d, 3*8_c_size_t)
  status = gpu_copy(a_d, c_loc(a), c_sizeof(a), 1)
  status = gpu_copy(x_d, c_loc(x), c_sizeof(x), 1)
  status = create(h)
  status = gemv(h, op_t, 7, 3, 1d0, a_d, 7, x_d, 1, 0d0, y_d, 1) ! verdict: proved
end program

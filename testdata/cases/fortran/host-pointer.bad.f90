! An interface of one's own takes any array.
program own_interface
  use cudafor
  use iso_c_binding
  implicit none
  interface
    subroutine scale_on_gpu(n, alpha, x, incx) bind(c, name='cublasDscal')
      import
      integer(c_int), value :: n, incx
      real(c_double), value :: alpha
      !dir$ ignore_tkr (d) x
      real(c_double) :: x(*)
    end subroutine
  end interface
  real(c_double) :: x(50)
  real(c_double), device :: x_d(50)

  x = 1
  x_d = x
  call scale_on_gpu(size(x), 2.0_c_double, x, 1) ! expect: host-pointer
end program

! options: --checks=cublas-unchecked-status
subroutine halve(handle, n, x)
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function sscal_gpu(handle, n, alpha, x, incx) bind(c, name='cublasSscal_v2')
      import
      type(c_ptr), value :: handle, x
      integer(c_int), value :: n, incx
      real(c_float) :: alpha
    end function
  end interface
  type(c_ptr), intent(in) :: handle, x
  integer, intent(in) :: n

  if (sscal_gpu(handle, n, 0.5, x, 1) /= 0) error stop
end subroutine

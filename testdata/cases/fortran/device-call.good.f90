! A compute region is device code.
subroutine scale_columns(m, n, a)
  use cublas
  implicit none
  integer, intent(in) :: m, n
  real :: a(m, n)
  integer :: j

  !$acc data copy(a)
  !$acc host_data use_device(a)
  do j = 1, n
    call cublasSscal(m, 2.0, a(:, j), 1)
  end do
  !$acc end host_data
  !$acc end data
end subroutine

! A compute region is device code.
subroutine scale_columns(m, n, a)
  use openacc_cublas
  implicit none
  integer, intent(in) :: m, n
  real :: a(m, n)
  integer :: j

  !$acc data copy(a)
  !$acc parallel loop
  do j = 1, n
    call cublasSscal(m, 2.0, a(:, j), 1) ! expect: device-call
  end do
  !$acc end data
end subroutine

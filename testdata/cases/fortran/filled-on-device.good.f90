! Array statements, loops and calls in a compute region write the device's copy.
subroutine filled(n, source)
  use cublas
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: source(n)
  real(8), allocatable :: copied(:), computed(:), looped(:), called(:), masked(:)
  integer :: i

  allocate(copied(n), computed(n), looped(n), called(n), masked(n))
  !$acc enter data create(copied, computed, looped, called, masked)
  !$acc kernels
  copied = source
  computed(:) = 2*source(:)
  where (source > 0) masked = 1
  !$acc end kernels
  !$acc parallel loop
  do i = 1, n
    looped(i) = i
    call set_element(called(i))
  end do

  !$acc host_data use_device(copied, computed, looped, called, masked)
  call daxpy(n, 1d0, copied, 1, computed, 1)
  call daxpy(n, 1d0, looped, 1, called, 1)
  call dscal(n, 2d0, masked, 1)
  !$acc end host_data
  !$acc exit data delete(copied, computed, looped, called, masked)
end subroutine

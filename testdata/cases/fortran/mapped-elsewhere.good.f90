! Data that a `declare` directive, another procedure or a run-time call has mapped.
module fields
  implicit none
  real(8) :: fixed(64)
  real(8), allocatable :: grown(:), entered(:)
  !$acc declare create(fixed, grown)
contains
  subroutine prepare(n)
    integer, intent(in) :: n
    allocate(grown(n), entered(n))
    !$acc enter data create(entered)
  end subroutine
end module

program mapped
  use cublas
  use openacc
  use fields
  implicit none
  real(8) :: local(64)

  call prepare(64)
  local = 1
  call acc_copyin(local)
  !$acc host_data use_device(fixed, grown, entered, local)
  call dcopy(64, local, 1, fixed, 1)
  call dcopy(64, fixed, 1, grown, 1)
  call dcopy(64, grown, 1, entered, 1)
  !$acc end host_data
end program

! Every operand must be named in `use_device`, whose sentinel may be behind a macro.
#define ACC !$acc
program accumulate
  use cublas
  implicit none
  real(8), allocatable :: x(:), y(:)

  allocate(x(1000), y(1000), source=1d0)
  ACC data copyin(x) &
  ACC      copy(y)
  ACC host_data use_device(x)
  call cublasDaxpy(size(x), 2d0, x, 1, y, 1) ! expect: offload-data
  ACC end host_data
  ACC end data
  print *, y(1)
end program

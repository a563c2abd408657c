! This compiles only with -gpu=managed, which makes it right.
program managed
  use cublas
  implicit none
  real(8), allocatable :: x(:), y(:)

  allocate(x(100), y(100), source=1d0)
  call cublasDaxpy(100, 2d0, x, 1, y, 1)
end program

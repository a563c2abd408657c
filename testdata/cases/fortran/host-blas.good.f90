! On host arrays a generic name is the host's BLAS, whose faults are not ours.
program on_the_host
  use cublas
  implicit none
  real(8) :: a(10, 10), b(10, 10), c(10, 10)

  a = 1
  b = 1
  call dgemm('N', 'N', 10, 10, 10, 1d0, a, 10, b, 10, 0d0, c, 3)
  call cublas_dgemm('N', 'N', 10, 10, 10, 1d0, a, 10, b, 10, 0d0, c, 10)
end program

! A wrapper behind the project's guard is checked at its callers, through host association.
subroutine gpu_gemv(trans, m, n, a, lda, x, y)
#ifdef WITH_GPU
  use cublas
#endif
  character :: trans
  integer :: m, n, lda
  double precision :: a(lda, *), x(*), y(*)
#ifdef WITH_GPU
  attributes(device) :: a, x, y
#endif
  call dgemv(trans, m, n, 1d0, a, lda, x, 1, 0d0, y, 1)
end subroutine

program fit
  implicit none
  integer :: points = 90, terms = 7
  double precision, device, allocatable :: design(:, :), c(:), y(:)

  allocate(design(points, terms), c(terms), y(points))
  design = 1
  c = 1
  call evaluate
contains
  subroutine evaluate
    call gpu_gemv('N', points, terms, design, points, c, y)
  end subroutine
end program

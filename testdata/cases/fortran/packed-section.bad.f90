! A section that is not contiguous arrives as a packed copy, with its own leading dimension.
subroutine top_rows(a, x, y)
  implicit none
  real(8) :: a(100, 20), x(20), y(60)

  call cublas_dgemv('N', 60, 20, 1d0, a(1:60, :), 100, x, 1, 0d0, y, 1) ! expect: leading-dimension
end subroutine

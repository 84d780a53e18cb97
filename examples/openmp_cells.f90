! A code with an OpenMP loop of its own, in which each thread takes an implicit step for a block of
! cells. Each call runs on the thread that makes it. The code may trap floating-point exceptions: the
! one cell whose matrix is singular only gets a status.
program openmp_cells
  use botrys
  implicit none
  integer, parameter :: species = 4, cells = 256, blocks = 64
  real(c_double), allocatable :: newton(:, :, :, :), old(:, :, :), new(:, :, :)
  integer :: info(cells, blocks), part, k

  ! Each species decays into the next at the rate 1, and the step is 1: newton = I - J.
  allocate(newton(species, species, cells, blocks), source=0d0)
  allocate(old(species, cells, blocks), new(species, cells, blocks), source=1d0)
  do k = 1, species
    newton(k, k, :, :) = 2
    if (k > 1) newton(k, k - 1, :, :) = -1
  end do
  newton(:, 2, 7, 9) = 0

  if (botrys_start(-1) /= botrys_ok) error stop botrys_error_text()
  !$omp parallel do schedule(dynamic)
  do part = 1, blocks
    if (botrys_solve(newton(:, :, :, part), old(:, :, part), new(:, :, part), info(:, part)) /= botrys_ok) &
      error stop botrys_error_text()
    if (botrys_check(info(:, part)) /= botrys_ok) then
      print *, 'block', part, 'needs a shorter step'
      new(:, :, part) = old(:, :, part)
    end if
  end do
  if (botrys_stop() /= botrys_ok) error stop botrys_error_text()

  if (count(info /= 0) /= 1 .or. info(7, 9) /= 2) error stop 'the wrong cells failed'
  if (count(abs(new(species, :, :) - 15d0 / 16) < 1d-15) /= cells * (blocks - 1)) error stop 'a step is wrong'
end program

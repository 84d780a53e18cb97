! Turns each of 100 cells by an angle of its own, with the exponential of a section of an array.
program from_fortran
  use botrys
  implicit none
  real(c_double) :: spin(3, 3, 100) = 0, turn(2, 2, 100)
  integer :: info(100), cell

  spin(2, 1, :) = [(0.01d0 * cell, cell = 1, 100)]
  spin(1, 2, :) = -spin(2, 1, :)

  if (botrys_start(-1) /= botrys_ok) error stop botrys_error_text()
  if (botrys_expm(spin(:2, :2, :), turn, info) /= botrys_ok) error stop botrys_error_text()
  if (botrys_check(info) /= botrys_ok) error stop botrys_error_text()
  if (botrys_stop() /= botrys_ok) error stop botrys_error_text()

  print *, 'cos(1) =', turn(1, 1, 100)
  if (abs(turn(1, 1, 100) - cos(1d0)) > 1d-15) error stop
end program

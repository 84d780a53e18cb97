! The same through Fortran.
integer(c_int) function fortran_solve(count, n, a, b, x, info) bind(c)
  use botrys
  implicit none
  integer(c_int), value :: count, n
  real(c_double) :: a(n, n, count), b(n, count), x(n, count)
  integer(c_int) :: info(count)
  fortran_solve = botrys_solve(a, b, x, info)
  fortran_solve = fortran_solve + botrys_check(info)
end function

integer(c_int) function fortran_expm(count, n, a, f, info) bind(c)
  use botrys
  implicit none
  integer(c_int), value :: count, n
  real(c_double) :: a(n, n, count), f(n, n, count)
  integer(c_int) :: info(count)
  fortran_expm = botrys_expm(a, f, info)
  fortran_expm = fortran_expm + botrys_check(info)
end function

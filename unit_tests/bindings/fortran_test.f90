! The Fortran module, on whole arrays and on sections.
program fortran_test
  use botrys
  implicit none
  integer, parameter :: n = 5, cells = 40
  real(c_double) :: a(n + 1, n, cells), b(n, cells), x(n, cells), f(n, n, 3, cells)
  complex(c_float_complex) :: z(2, 2), e(2, 2)
  real(c_double) :: u(n, n, cells), p(n, n, cells), square(n, n, cells)
  real(c_float) :: wrong(n, cells)
  integer :: info(cells), m

  call expect(botrys_start(-1) == botrys_ok, 'it starts')
  call random_number(a)
  call random_number(b)
  x = 7

  ! Every other cell, from the last down, without the spare row.
  call expect(botrys_solve(a(:n, :, cells:1:-2), b(:, cells:1:-2), x(:, cells:1:-2), info(:cells / 2), &
                           botrys_options(op=botrys_op_transpose)) == botrys_ok, 'a section solves')
  call expect(botrys_check(info(:cells / 2)) == botrys_ok, 'no matrix fails')
  do m = 2, cells, 2
    call expect(norm2(matmul(x(:, m), a(:n, :, m)) - b(:, m)) < 1d-14 * norm2(x(:, m)), 'the residual is small')
  end do
  call expect(all(x(:, 1::2) == 7), 'the other cells are left alone')

  ! A phi_2(A) + I is phi_1(A).
  call expect(botrys_phi_all(a(:n, :, :), f) == botrys_ok, 'phi_all runs')
  f(:, :, 1, 9) = f(:, :, 2, 9) - matmul(a(:n, :, 9), f(:, :, 3, 9))
  call expect(abs(f(1, 1, 1, 9) - 1) + abs(f(1, 2, 1, 9)) < 1d-14, 'the phi functions are in order')

  ! A = U P, so P^2 = A^T A, and the eigenvalues of P are the singular values of A.
  call expect(botrys_polar(a(:n, :, :), u, p) == botrys_ok, 'polar runs')
  call expect(botrys_hermitian_function(p, square, options=botrys_options(function=botrys_power, exponent=2)) &
              == botrys_ok, 'P has a square')
  call expect(norm2(square(:, :, 9) - matmul(transpose(a(:n, :, 9)), a(:n, :, 9))) < 1d-13, 'it is right')
  call expect(botrys_hermitian_function(p, square) == botrys_invalid_argument, 'a function must be named')
  call expect(botrys_eigvalsh(p, x) == botrys_ok, 'P has eigenvalues')
  call expect(botrys_singular_values(a(:n, :, :), b) == botrys_ok, 'A has singular values')
  call expect(maxval(abs(x(n:1:-1, :) - b)) < 1d-14, 'they agree')

  z = reshape([(0, 0), (0, 0), (0, 3), (0, 0)], [2, 2])
  call expect(botrys_expm(z, e) == botrys_ok, 'one matrix has an exponential')
  call expect(e(1, 2) == (0, 3) .and. e(2, 1) == 0 .and. e(2, 2) == 1, 'it is right')

  a(:, :, 3) = 0
  call expect(botrys_solve(a(:n, :, :), b, x, info) == botrys_ok, 'a singular matrix is no misuse')
  call expect(botrys_check(info) == botrys_matrix_failed .and. info(3) == 1, 'it is flagged')
  call expect(botrys_solve(a(:n, :, :), b, wrong) == botrys_invalid_argument, 'a wrong type is refused')
  call expect(botrys_error_text() == 'botrys_solve: X holds float, and must hold double', 'it is named')
  call expect(botrys_stop() == botrys_ok, 'it stops')

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, 'It does not hold that ', what, '. The last error: ', botrys_error_text()
    error stop
  end subroutine

end program

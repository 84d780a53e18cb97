// driver.hpp, for the tridiagonal, banded and block-tridiagonal calls.
#pragma once

#include "driver.hpp"

namespace test {

/// A tridiagonal matrix is n x 3: its lower diagonal, its main one and its upper one.
Outcome tridiagonal_solve(Variant variant, const Matrices& t, const Matrices& b,
                          const How& how = {});
/// `more` is the pivots.
Outcome tridiagonal_factor(Variant variant, const Matrices& t, const How& how = {});
Outcome tridiagonal_lu_solve(Variant variant, const Outcome& factors, const Matrices& b,
                             const How& how = {});
/// `results` is B_bar, and `more` the three diagonals' gradients, which are summed if t is shared.
Outcome tridiagonal_solve_adjoint(Variant variant, const Matrices& t, const Matrices& x,
                                  const Matrices& x_bar, const How& how = {});

struct Widths {
  int below, above;
};

Outcome banded_solve(Variant variant, Widths widths, const Matrices& ab, const Matrices& b,
                     const How& how = {});
Outcome banded_factor(Variant variant, Widths widths, const Matrices& ab, const How& how = {});
Outcome banded_lu_solve(Variant variant, Widths widths, const Outcome& factors, const Matrices& b,
                        const How& how = {});

/// A block-tridiagonal matrix is its block rows, one under another, each n x 3 n.
Outcome block_tridiagonal_factor(Variant variant, const Matrices& rows, const How& how = {});
Outcome block_tridiagonal_lu_solve(Variant variant, const Outcome& factors, const Matrices& b,
                                   const How& how = {});
Outcome block_tridiagonal_solve(Variant variant, const Matrices& rows, const Matrices& b,
                                const How& how = {});

}  // namespace test

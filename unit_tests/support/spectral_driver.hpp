// The eigenvalue and singular value calls, in the manner of driver.hpp.
#pragma once

#include <botrys/detail/spectral/function.hpp>

#include "driver.hpp"

namespace test {

Outcome eigh(Variant variant, const Matrices& a, const How& how = {});
Outcome eigvalsh(Variant variant, const Matrices& a, const How& how = {});
Outcome generalized_eigh(Variant variant, const Matrices& a, const Matrices& b,
                         const How& how = {});
Outcome hermitian_function(Variant variant, botrys::Function f, const Matrices& a,
                           const How& how = {});
/// `results` is L, and `more` F.
Outcome hermitian_function_frechet(Variant variant, botrys::Function f, const Matrices& a,
                                   const Matrices& e, const How& how = {});

/// `results` is U, and `more` Vh.
Outcome svd(Variant variant, const Matrices& a, bool full, const How& how = {});
Outcome singular_values(Variant variant, const Matrices& a, const How& how = {});
/// `results` is U, and `more` P.
Outcome polar(Variant variant, const Matrices& a, bool rotation = false, const How& how = {});
/// `more` is the rank.
Outcome pseudo_inverse(Variant variant, const Matrices& a, const How& how = {});

}  // namespace test

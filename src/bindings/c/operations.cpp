// Each C call: which of its arrays are which operands.
#include <botrys/botrys.hpp>

#include "bindings/c/runtime.hpp"

using namespace botrys::detail;
using namespace botrys::detail::c;

namespace {

using Array = botrys_array;
using Given = const botrys_options*;

SolveArguments any_solve(Reader& r, SolveKind kind, const char* name, Array a, Array b, Array x,
                         Array info) {
  SolveArguments all{kind,
                     r.lead(name, a),
                     r.input(name, a),
                     r.input("B", b, sides),
                     r.output("X", x, sides),
                     r.optional("info", info)};
  all.op = kind == SolveKind::cholesky ? botrys::Op::none : r.op(r.options.op);
  all.triangle = r.triangle();
  return all;
}

FunctionArguments any_function(Reader& r, ExpmKind kind, Array a, Array info) {
  return {kind, r.name(), r.lead("A", a), r.input("A", a), {}, r.optional("info", info)};
}

void set_times(Reader& r, FunctionArguments& all, Array t) {
  if (t.rank == 0 && owner_of(t) == gpu::host) {
    const auto time = r.number("t", t);
    if (time.imag() != 0) r.fail("t must be real");
    all.time = time.real();
  } else {
    all.times = r.input("t", t, 0, Holds::reals);
  }
}

HermitianArguments any_hermitian(Reader& r, Array a, Array info) {
  return {r.name(), r.lead("A", a), r.input("A", a), r.optional("info", info), r.triangle()};
}

SingularArguments any_singular(Reader& r, Array a, Array info) {
  return {r.name(), r.lead("A", a), r.input("A", a), r.optional("info", info)};
}

BandArguments three_diagonals(Reader& r, Array lower, Array diagonal, Array upper, Array info) {
  return {.call = r.name(),
          .scalar = r.lead("diagonal", diagonal, 1),
          .lower = r.input("lower", lower, 1),
          .diagonal = r.input("diagonal", diagonal, 1),
          .upper = r.input("upper", upper, 1),
          .info = r.optional("info", info),
          .periodic = r.options.periodic != 0};
}

BandArguments with_rhs(Reader& r, BandArguments all, Array b, Array x) {
  all.b = r.input("B", b, sides);
  all.x = r.output("X", x, sides);
  all.op = r.op(r.options.op);
  return all;
}

}  // namespace

int botrys_solve(Array a, Array b, Array x, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_solve(r, SolveKind::general, "A", a, b, x, info);
    all.gamma = r.gamma();
    return all;
  });
}

int botrys_inverse(Array a, Array a_inverse, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    return SolveArguments{SolveKind::inverse,
                          r.lead("A", a),
                          r.input("A", a),
                          {},
                          r.output("A_inverse", a_inverse),
                          r.optional("info", info)};
  });
}

int botrys_lu_factor(Array a, Array lu, Array pivots, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    return LuArguments{r.lead("A", a),
                       r.input("A", a),
                       r.output("LU", lu),
                       r.output("pivots", pivots, 1, Holds::ints),
                       r.optional("info", info),
                       {},
                       {},
                       r.gamma()};
  });
}

int botrys_lu_solve(Array lu, Array pivots, Array b, Array x, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_solve(r, SolveKind::lu, "LU", lu, b, x, info);
    all.pivots = r.input("pivots", pivots, 1, Holds::ints);
    return all;
  });
}

int botrys_determinant(Array a, Array det, Given options) {
  return call(__func__, options, [&](Reader& r) {
    return LuArguments{
        .scalar = r.lead("A", a), .a = r.input("A", a), .determinant = r.output("det", det, 0)};
  });
}

int botrys_log_determinant(Array a, Array sign, Array log_abs, Given options) {
  return call(__func__, options, [&](Reader& r) {
    return LuArguments{.scalar = r.lead("A", a),
                       .a = r.input("A", a),
                       .determinant = r.output("sign", sign, 0),
                       .log_abs = r.output("log_abs", log_abs, 0, Holds::reals)};
  });
}

int botrys_rcond(Array a, Array result, Given options) {
  return call(__func__, options, [&](Reader& r) {
    return RcondArguments{r.lead("A", a), r.input("A", a),
                          r.output("rcond", result, 0, Holds::reals)};
  });
}

int botrys_triangular_solve(Array t, Array b, Array x, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_solve(r, SolveKind::triangular, "T", t, b, x, info);
    all.unit_diagonal = r.options.unit_diagonal != 0;
    all.side = r.options.right != 0 ? botrys::Side::right : botrys::Side::left;
    return all;
  });
}

int botrys_cholesky_factor(Array a, Array l, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    return CholeskyArguments{r.lead("A", a), r.input("A", a), r.output("L", l),
                             r.optional("info", info), r.triangle()};
  });
}

int botrys_cholesky_solve(Array l, Array b, Array x, Array info, Given options) {
  return call(__func__, options,
              [&](Reader& r) { return any_solve(r, SolveKind::cholesky, "L", l, b, x, info); });
}

int botrys_qr(Array a, Array q, Array r, Given options) {
  return call(__func__, options, [&](Reader& reader) {
    return QrArguments{reader.lead("A", a), reader.input("A", a), reader.output("Q", q),
                       reader.output("R", r)};
  });
}

int botrys_least_squares(Array a, Array b, Array x, Array info, Array rank, Array residuals,
                         Given options) {
  botrys::LeastSquaresOptions more;
  return call(__func__, options, [&](Reader& r) {
    const LeastSquaresArguments all{
        r.lead("A", a),
        r.input("A", a),
        r.input("B", b, sides),
        r.output("X", x, sides),
        r.optional("info", info),
        r.optional("residuals", residuals, r.rhs_axes() - 1, Holds::reals),
        &more};
    more.rank = botrys::Ranks(r.optional("rank", rank));
    if (r.options.tolerance != 0) more.tolerance = r.options.tolerance;
    return all;
  });
}

int botrys_gemm(Array alpha, Array a, Array b, Array beta, Array c, Given options) {
  return call(__func__, options, [&](Reader& r) {
    return GemmArguments{r.lead("A", a),           r.input("A", a),       r.input("B", b, sides),
                         r.output("C", c, sides),  r.op(r.options.op),    r.op(r.options.op_b),
                         r.number("alpha", alpha), r.number("beta", beta)};
  });
}

int botrys_transpose(Array a, Array at, Given options) {
  return call(__func__, options, [&](Reader& r) {
    return GemmArguments{r.lead("A", a),
                         r.input("A", a),
                         {},
                         r.output("At", at),
                         std::max(r.op(r.options.op), botrys::Op::transpose)};
  });
}

int botrys_solve_adjoint(Array a, Array x, Array x_bar, Array a_bar, Array b_bar, Array info,
                         Given options) {
  return call(__func__, options, [&](Reader& r) {
    return SolveAdjointArguments{r.lead("A", a),           r.input("A", a),
                                 r.input("X", x, sides),   r.input("X_bar", x_bar, sides),
                                 r.output("A_bar", a_bar), r.output("B_bar", b_bar, sides),
                                 r.optional("info", info)};
  });
}

int botrys_expm(Array a, Array f, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_function(r, ExpmKind::expm, a, info);
    all.f = r.output("F", f);
    return all;
  });
}

int botrys_expm_frechet(Array a, Array e, Array f, Array l, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_function(r, ExpmKind::frechet, a, info);
    all.b = r.input("E", e);
    all.f = r.output("F", f);
    all.g = r.output("L", l);
    return all;
  });
}

int botrys_expm_adjoint(Array a, Array f_bar, Array a_bar, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_function(r, ExpmKind::frechet, a, info);
    all.b = r.input("F_bar", f_bar);
    all.g = r.output("A_bar", a_bar);
    all.adjoint = true;
    return all;
  });
}

int botrys_expm_times(Array a, Array t, Array f, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_function(r, ExpmKind::times, a, info);
    set_times(r, all, t);
    all.f = r.output("F", f);
    return all;
  });
}

int botrys_expm_multiply(Array a, Array t, Array b, Array x, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_function(r, ExpmKind::multiply, a, info);
    set_times(r, all, t);
    all.b = r.input("B", b, sides);
    all.g = r.output("X", x, sides);
    return all;
  });
}

int botrys_phi(Array a, Array f, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_function(r, ExpmKind::phi, a, info);
    all.first = all.last = r.options.order;
    all.f = r.output("F", f);
    return all;
  });
}

int botrys_phi_all(Array a, Array f, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_function(r, ExpmKind::phi, a, info);
    Index count = 0;
    all.f = r.output("F", r.unstack("F", f, count, all.f_step));
    all.last = static_cast<int>(std::clamp<Index>(count, 0, INT_MAX)) - 1;
    return all;
  });
}

int botrys_eigh(Array a, Array w, Array v, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_hermitian(r, a, info);
    all.w = r.output("w", w, 1, Holds::reals);
    all.x = r.output("V", v);
    return all;
  });
}

int botrys_eigvalsh(Array a, Array w, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_hermitian(r, a, info);
    all.w = r.output("w", w, 1, Holds::reals);
    return all;
  });
}

int botrys_generalized_eigh(Array a, Array b, Array w, Array v, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_hermitian(r, a, info);
    all.b = r.input("B", b);
    all.w = r.output("w", w, 1, Holds::reals);
    all.x = r.output("V", v);
    return all;
  });
}

int botrys_hermitian_function(Array a, Array f, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_hermitian(r, a, info);
    all.f = r.function();
    all.x = r.output("F", f);
    return all;
  });
}

int botrys_hermitian_function_frechet(Array a, Array e, Array f, Array l, Array info,
                                      Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_hermitian(r, a, info);
    all.f = r.function();
    all.b = r.input("E", e);
    all.x = r.output("F", f);
    all.y = r.output("L", l);
    return all;
  });
}

int botrys_svd(Array a, Array u, Array s, Array vh, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_singular(r, a, info);
    all.x = r.output("U", u);
    all.s = r.output("s", s, 1, Holds::reals);
    all.y = r.output("Vh", vh);
    return all;
  });
}

int botrys_singular_values(Array a, Array s, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_singular(r, a, info);
    all.s = r.output("s", s, 1, Holds::reals);
    return all;
  });
}

int botrys_polar(Array a, Array u, Array p, Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_singular(r, a, info);
    all.x = r.output("U", u);
    all.y = r.output("P", p);
    all.rotation = r.options.rotation != 0;
    return all;
  });
}

int botrys_pseudo_inverse(Array a, Array a_plus, Array info, Array rank, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = any_singular(r, a, info);
    all.x = r.output("A_plus", a_plus);
    all.rank = botrys::Ranks(r.optional("rank", rank));
    if (r.options.tolerance != 0) all.tolerance = r.options.tolerance;
    return all;
  });
}

int botrys_tridiagonal_solve(Array lower, Array diagonal, Array upper, Array b, Array x, Array info,
                             Given options) {
  return call(__func__, options, [&](Reader& r) {
    return with_rhs(r, three_diagonals(r, lower, diagonal, upper, info), b, x);
  });
}

int botrys_tridiagonal_factor(Array lower, Array diagonal, Array upper, Array lu, Array pivots,
                              Array info, Given options) {
  return call(__func__, options, [&](Reader& r) {
    auto all = three_diagonals(r, lower, diagonal, upper, info);
    all.lu = r.output("LU", lu);
    all.pivots = r.output("pivots", pivots, 1, Holds::ints);
    return all;
  });
}

int botrys_tridiagonal_lu_solve(Array lu, Array pivots, Array b, Array x, Array info,
                                Given options) {
  return call(__func__, options, [&](Reader& r) {
    return with_rhs(r,
                    {.call = r.name(),
                     .scalar = r.lead("LU", lu),
                     .lu = r.input("LU", lu),
                     .pivots = r.input("pivots", pivots, 1, Holds::ints),
                     .info = r.optional("info", info),
                     .periodic = r.options.periodic != 0},
                    b, x);
  });
}

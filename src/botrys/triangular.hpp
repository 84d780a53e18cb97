// Triangular systems.
#pragma once

#include <botrys/detail/core/solve_arguments.hpp>

namespace botrys {

struct TriangularOptions {
  Triangle triangle = Triangle::lower;
  Op op = Op::none;
  bool unit_diagonal = false;
  Side side = Side::left;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

/// Solves op(T) X = B, or with Side::right X op(T) = B, where a vector B stands for a row.
///
/// The other triangle is never read, nor is a unit diagonal. X may be exactly B. `info` gets the
/// statuses of `solve`; k > 0 names the first zero on the diagonal.
template <class Exec, detail::AnyView T, detail::AnyView B, detail::AnyView X,
          detail::InfoArgument Info>
void triangular_solve(const Exec& exec, const T& t, const B& b, const X& x, const Info& info,
                      const TriangularOptions& options = {}) {
  auto arguments = detail::solve_arguments<Exec>(detail::SolveKind::triangular, "T", t, b, x, info);
  arguments.op = options.op;
  arguments.triangle = options.triangle;
  arguments.unit_diagonal = options.unit_diagonal;
  arguments.side = options.side;
  detail::run(exec, arguments, options);
}

template <class Exec, detail::AnyView T, detail::AnyView B, detail::AnyView X>
void triangular_solve(const Exec& exec, const T& t, const B& b, const X& x,
                      const TriangularOptions& options = {}) {
  botrys::triangular_solve(exec, t, b, x, detail::NoInfo{}, options);
}

}  // namespace botrys

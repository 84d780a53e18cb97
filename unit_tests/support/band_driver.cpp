#include "band_driver.hpp"

#include "run.hpp"

namespace test {
namespace {

template <class Batch>
auto diagonal(const Batch& batch, int which) {
  return Kokkos::subview(batch.view(), Kokkos::ALL, Kokkos::ALL, which);
}

/// The columns [first, first + count) of each matrix, cut into blocks of n rows.
template <class Strided>
auto blocks(const Strided& view, std::size_t n, std::size_t first, std::size_t count) {
  return Kokkos::View<typename Strided::value_type****, Kokkos::LayoutStride>(
      view.data() + first * view.stride(2),
      Kokkos::LayoutStride(view.extent(0), view.stride(0), view.extent(1) / n, n * view.stride(1),
                           n, view.stride(1), count, view.stride(2)));
}

template <class Batch>
auto block_pivots(const Batch& pivots, std::size_t n) {
  return Kokkos::subview(blocks(pivots.view(), n, 0, 1), Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, 0);
}

}  // namespace

Outcome tridiagonal_solve(Variant variant, const Matrices& t, const Matrices& b, const How& how) {
  return with_run(variant, how, {&t, &b}, [&](const auto& run) {
    const auto a = run.input(t);
    return run.map(b, [&](const auto&... views) {
      botrys::tridiagonal_solve(Exec{}, diagonal(a, 0), diagonal(a, 1), diagonal(a, 2), views...,
                                run.options(botrys::BandSolveOptions{}));
    });
  });
}

Outcome tridiagonal_factor(Variant variant, const Matrices& t, const How& how) {
  return with_run(variant, how, {&t}, [&](const auto& run) {
    const auto a = run.input(t);
    auto lu = run.output(how.periodic ? 7 : 4, t[0].rows);
    auto pivots = run.template output<int>(t[0].rows, 1);
    Outcome outcome = run.with_status(lu, [&](const auto&... info) {
      botrys::tridiagonal_factor(Exec{}, diagonal(a, 0), diagonal(a, 1), diagonal(a, 2), lu.view(),
                                 pivots.vectors(), info...,
                                 run.options(botrys::BandFactorOptions{}));
    });
    outcome.more = pivots.read();
    return outcome;
  });
}

Outcome tridiagonal_lu_solve(Variant variant, const Outcome& factors, const Matrices& b,
                             const How& how) {
  return with_run(variant, how, {&factors.results, &b}, [&](const auto& run) {
    return run.map(b, [&](const auto&... views) {
      botrys::tridiagonal_lu_solve(Exec{}, run.input(factors.results).view(),
                                   run.template input<int>(factors.more).vectors(), views...,
                                   run.options(botrys::BandLuSolveOptions{}));
    });
  });
}

Outcome tridiagonal_solve_adjoint(Variant variant, const Matrices& t, const Matrices& x,
                                  const Matrices& x_bar, const How& how) {
  return with_run(variant, how, {&x}, [&](const auto& run) {
    const auto a = run.input(t);
    auto a_bar = run.input(t), b_bar = run.input(x);
    Outcome outcome = run.with_status(b_bar, [&](const auto&... info) {
      botrys::tridiagonal_solve_adjoint(
          Exec{}, diagonal(a, 0), diagonal(a, 1), diagonal(a, 2), run.input(x).view(),
          run.input(x_bar).view(), diagonal(a_bar, 0), diagonal(a_bar, 1), diagonal(a_bar, 2),
          b_bar.view(), info..., run.options(botrys::TridiagonalAdjointOptions{}));
    });
    outcome.more = a_bar.read();
    return outcome;
  });
}

Outcome banded_solve(Variant variant, Widths widths, const Matrices& ab, const Matrices& b,
                     const How& how) {
  return with_run(variant, how, {&ab, &b}, [&](const auto& run) {
    return run.map(b, [&](const auto&... views) {
      botrys::banded_solve(Exec{}, widths.below, widths.above, run.input(ab).view(), views...,
                           run.options(botrys::BandSolveOptions{}));
    });
  });
}

Outcome banded_factor(Variant variant, Widths widths, const Matrices& ab, const How& how) {
  return with_run(variant, how, {&ab}, [&](const auto& run) {
    auto a = run.input(ab),
         separate = run.output(botrys::banded_factor_rows(widths.below, widths.above, how.periodic),
                               ab[0].columns);
    auto& lu = how.in_place ? a : separate;
    auto pivots = run.template output<int>(ab[0].columns, 1);
    Outcome outcome = run.with_status(lu, [&](const auto&... info) {
      botrys::banded_factor(Exec{}, widths.below, widths.above, a.view(), lu.view(),
                            pivots.vectors(), info..., run.options(botrys::BandFactorOptions{}));
    });
    outcome.more = pivots.read();
    return outcome;
  });
}

Outcome banded_lu_solve(Variant variant, Widths widths, const Outcome& factors, const Matrices& b,
                        const How& how) {
  return with_run(variant, how, {&factors.results, &b}, [&](const auto& run) {
    return run.map(b, [&](const auto&... views) {
      botrys::banded_lu_solve(Exec{}, widths.below, widths.above, run.input(factors.results).view(),
                              run.template input<int>(factors.more).vectors(), views...,
                              run.options(botrys::BandLuSolveOptions{}));
    });
  });
}

Outcome block_tridiagonal_factor(Variant variant, const Matrices& rows, const How& how) {
  return with_run(variant, how, {&rows}, [&](const auto& run) {
    const std::size_t n = rows[0].columns / 3;
    auto a = run.input(rows);
    auto pivots = run.template output<int>(rows[0].rows, 1);
    Outcome outcome = run.with_status(a, [&](const auto&... info) {
      botrys::block_tridiagonal_factor(Exec{}, blocks(a.view(), n, 0, n), blocks(a.view(), n, n, n),
                                       blocks(a.view(), n, 2 * n, n), block_pivots(pivots, n),
                                       info..., run.options(botrys::Options{}));
    });
    outcome.more = pivots.read();
    return outcome;
  });
}

Outcome block_tridiagonal_lu_solve(Variant variant, const Outcome& factors, const Matrices& b,
                                   const How& how) {
  return with_run(variant, how, {&factors.results, &b}, [&](const auto& run) {
    const std::size_t n = factors.results[0].columns / 3;
    const auto a = run.input(factors.results);
    return run.map(b, [&](const auto& from, const auto& to, const auto&... info) {
      botrys::block_tridiagonal_lu_solve(
          Exec{}, blocks(a.view(), n, 0, n), blocks(a.view(), n, n, n),
          blocks(a.view(), n, 2 * n, n), block_pivots(run.template input<int>(factors.more), n),
          blocks(from, n, 0, from.extent(2)), blocks(to, n, 0, to.extent(2)), info...,
          run.options(botrys::BlockTridiagonalOptions{}));
    });
  });
}

Outcome block_tridiagonal_solve(Variant variant, const Matrices& rows, const Matrices& b,
                                const How& how) {
  return with_run(variant, how, {&rows, &b}, [&](const auto& run) {
    const std::size_t n = rows[0].columns / 3;
    const auto a = run.input(rows);
    return run.map(b, [&](const auto& from, const auto& to, const auto&... info) {
      botrys::block_tridiagonal_solve(
          Exec{}, blocks(a.view(), n, 0, n), blocks(a.view(), n, n, n),
          blocks(a.view(), n, 2 * n, n), blocks(from, n, 0, from.extent(2)),
          blocks(to, n, 0, to.extent(2)), info..., run.options(botrys::BlockTridiagonalOptions{}));
    });
  });
}

}  // namespace test

#include "spectral_driver.hpp"

#include "run.hpp"

namespace test {
namespace {

using botrys::HermitianOptions;

/// The extents of a call's results.
struct Extents {
  int values = 0;
  std::pair<int, int> x{}, y{};
};

/// Calls call(run, A, values, X, Y, [info]). In place, X is A.
template <class Call>
Outcome decompose(Variant variant, const How& how, const Matrices& a, const Matrices& b,
                  Extents extents, Call call) {
  return with_run(variant, how, {&a, &b}, [&]<class T>(const Run<T>& run) {
    auto input = run.input(a), separate = run.output(extents.x.first, extents.x.second),
         y = run.output(extents.y.first, extents.y.second);
    auto values = run.template output<RealOf<T>>(extents.values, 1);
    auto& x = how.in_place ? input : separate;
    Outcome outcome = run.with_status(x, [&](const auto&... info) {
      call(run, input.view(), values.vectors(), x.view(), y.view(), info...);
    });
    outcome.more = y.read();
    outcome.values = values.read();
    return outcome;
  });
}

}  // namespace

Outcome eigh(Variant variant, const Matrices& a, const How& how) {
  const int n = a[0].rows;
  return decompose(variant, how, a, {}, {n, {n, n}},
                   [](const auto& run, auto from, auto w, auto v, auto, auto... info) {
                     botrys::eigh(Exec{}, from, w, v, info..., run.options(HermitianOptions{}));
                   });
}

Outcome eigvalsh(Variant variant, const Matrices& a, const How& how) {
  return decompose(variant, how, a, {}, {a[0].rows},
                   [](const auto& run, auto from, auto w, auto, auto, auto... info) {
                     botrys::eigvalsh(Exec{}, from, w, info..., run.options(HermitianOptions{}));
                   });
}

Outcome generalized_eigh(Variant variant, const Matrices& a, const Matrices& b, const How& how) {
  const int n = a[0].rows;
  return decompose(variant, how, a, b, {n, {n, n}},
                   [&](const auto& run, auto from, auto w, auto v, auto, auto... info) {
                     botrys::generalized_eigh(Exec{}, from, run.input(b).view(), w, v, info...,
                                              run.options(HermitianOptions{}));
                   });
}

Outcome hermitian_function(Variant variant, botrys::Function f, const Matrices& a, const How& how) {
  const int n = a[0].rows;
  return decompose(variant, how, a, {}, {0, {n, n}},
                   [&](const auto& run, auto from, auto, auto x, auto, auto... info) {
                     botrys::hermitian_function(Exec{}, f, from, x, info...,
                                                run.options(HermitianOptions{}));
                   });
}

Outcome hermitian_function_frechet(Variant variant, botrys::Function f, const Matrices& a,
                                   const Matrices& e, const How& how) {
  const int n = a[0].rows;
  return decompose(variant, how, a, e, {0, {n, n}, {n, n}},
                   [&](const auto& run, auto from, auto, auto l, auto value, auto... info) {
                     botrys::hermitian_function_frechet(Exec{}, f, from, run.input(e).view(), value,
                                                        l, info...,
                                                        run.options(HermitianOptions{}));
                   });
}

Outcome svd(Variant variant, const Matrices& a, bool full, const How& how) {
  const int m = a[0].rows, n = a[0].columns, k = std::min(m, n);
  return decompose(variant, how, a, {}, {k, {m, full ? m : k}, {full ? n : k, n}},
                   [](const auto& run, auto from, auto s, auto u, auto vh, auto... info) {
                     botrys::svd(Exec{}, from, u, s, vh, info..., run.options(botrys::Options{}));
                   });
}

Outcome singular_values(Variant variant, const Matrices& a, const How& how) {
  return decompose(variant, how, a, {}, {std::min(a[0].rows, a[0].columns)},
                   [](const auto& run, auto from, auto s, auto, auto, auto... info) {
                     botrys::singular_values(Exec{}, from, s, info...,
                                             run.options(botrys::Options{}));
                   });
}

Outcome polar(Variant variant, const Matrices& a, bool rotation, const How& how) {
  const int m = a[0].rows, n = a[0].columns;
  return decompose(variant, how, a, {}, {0, {m, n}, {n, n}},
                   [&](const auto& run, auto from, auto, auto u, auto p, auto... info) {
                     botrys::polar(Exec{}, from, u, p, info...,
                                   run.options(botrys::PolarOptions{.rotation = rotation}));
                   });
}

Outcome pseudo_inverse(Variant variant, const Matrices& a, const How& how) {
  Matrices ranks;
  Outcome outcome =
      decompose(variant, how, a, {}, {0, {a[0].columns, a[0].rows}},
                [&](const auto& run, auto from, auto, auto x, auto, auto... info) {
                  auto rank = run.template output<int>(1, 1);
                  botrys::pseudo_inverse(Exec{}, from, x, info...,
                                         run.options(botrys::PseudoInverseOptions{
                                             .tolerance = how.tolerance, .rank = rank.values()}));
                  ranks = rank.read();
                });
  outcome.more = ranks;
  return outcome;
}

}  // namespace test

#include <botrys/botrys.hpp>

#include "device_batch.hpp"

namespace test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

constexpr bool on_host = std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>;

template <class T>
using RealOf = std::conditional_t<sizeof(T) == (std::is_arithmetic_v<T> ? 4 : 8), float, double>;

botrys::Op op_of(Transform transform) {
  constexpr botrys::Op ops[] = {botrys::Op::none, botrys::Op::transpose, botrys::Op::adjoint};
  return ops[static_cast<int>(transform)];
}

/// What all calls have in common. T is the scalar.
template <class T>
class Run {
 public:
  Run(Variant variant, const How& how, std::size_t count)
      : variant_(variant),
        how_(how),
        count_(std::max({count, how.count, how.gamma ? how.gamma->size() : 0})),
        info_("info", count_),
        gamma_(Layout::rows, how.gamma.value_or(Matrices{Dense(1, 1)})) {
    Kokkos::deep_copy(info_, untouched);
  }

  template <class U = T>
  DeviceBatch<U> input(const Matrices& matrices) const {
    return {how_.layout, matrices};
  }

  template <class U = T>
  DeviceBatch<U> output(int rows, int columns) const {
    return {how_.output_layout.value_or(how_.layout), count_, rows, columns};
  }

  /// Sets whichever members the options have.
  template <class Options>
  Options options(Options options = {}) const {
    using botrys::Path;
    constexpr Path paths[] = {Path::own, Path::team, Path::vendor, Path::automatic};
    options.path = paths[static_cast<int>(variant_.route)];
    if (how_.only) {
      const Kokkos::View<std::int64_t*> indices("only", how_.only->size());
      Kokkos::deep_copy(indices, Kokkos::View<const std::int64_t*, Kokkos::HostSpace>(
                                     how_.only->data(), indices.size()));
      options.only = indices;
    }
    if constexpr (requires { options.op; }) options.op = op_of(how_.op);
    if constexpr (requires { options.triangle; })
      options.triangle = how_.upper ? botrys::Triangle::upper : botrys::Triangle::lower;
    if constexpr (requires { options.gamma; })
      options.gamma = how_.gamma ? gamma_.values() : botrys::Gamma{};
    return options;
  }

  /// Calls call(info) or call(), and reads the result.
  template <class Call>
  Outcome with_status(DeviceBatch<T>& result, Call call) const {
    how_.with_info ? call(info_) : call();
    const auto codes = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, info_);
    return {result.read(), Statuses(codes.data(), codes.data() + count_)};
  }

  /// Calls call(input, output, [info]), where the output is shaped like the input, or is the input.
  template <class Call>
  Outcome map(const Matrices& matrices, Call call) const {
    DeviceBatch<T> from = input(matrices), separate = output(matrices[0].rows, matrices[0].columns);
    DeviceBatch<T>& to = how_.in_place ? from : separate;
    return with_status(to, [&](const auto&... info) { call(from.view(), to.view(), info...); });
  }

 private:
  Variant variant_;
  const How& how_;
  std::size_t count_;
  Kokkos::View<int*> info_;
  DeviceBatch<T> gamma_;
};

/// Calls f(Run<T>) for the variant's scalar.
template <class F>
Outcome with_run(Variant variant, const How& how, std::initializer_list<const Matrices*> inputs,
                 F f) {
  std::size_t count = 0;
  for (const Matrices* input : inputs) count = std::max(count, input->size());
  if (!variant.complex)
    return variant.single ? f(Run<float>(variant, how, count))
                          : f(Run<double>(variant, how, count));
  return variant.single ? f(Run<Kokkos::complex<float>>(variant, how, count))
                        : f(Run<Kokkos::complex<double>>(variant, how, count));
}

/// For the calls that the default execution space has no vendor for.
Variant without_vendor(Variant variant) {
  if (variant.route == Route::vendor) variant.route = Route::own;
  return variant;
}

}  // namespace

bool has_vendor() {
  const std::string configuration = botrys::configuration();
  const std::string vendors = configuration.substr(configuration.find("vendor libraries:"));
  const auto names = [&](const char* library) {
    return vendors.find(library) < vendors.find('\n');
  };
  return on_host ? names("lapack") : names("cuda") || names("rocm");
}

Outcome rcond(Variant variant, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&]<class T>(const Run<T>& run) {
    auto result = run.template output<RealOf<T>>(1, 1);
    botrys::rcond(Exec{}, run.input(a).view(), result.values(), run.options(botrys::Options{}));
    return Outcome{result.read(), {}};
  });
}

Outcome solve(Variant variant, const Matrices& a, const Matrices& b, const How& how) {
  return with_run(variant, how, {&a, &b}, [&](const auto& run) {
    const auto matrices = run.input(a);
    return run.map(b, [&](const auto&... views) {
      botrys::solve(Exec{}, matrices.view(), views..., run.options(botrys::SolveOptions{}));
    });
  });
}

Outcome expm(Variant variant, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&](const auto& run) {
    return run.map(a, [&](const auto&... views) {
      botrys::expm(Exec{}, views..., run.options(botrys::Options{}));
    });
  });
}

Outcome solve_adjoint(Variant variant, const Matrices& a, const Matrices& x, const Matrices& x_bar,
                      bool shared_b, const How& how) {
  return with_run(variant, how, {&x}, [&](const auto& run) {
    auto a_bar = run.input(a), b_bar = run.input(shared_b ? Matrices{x[0]} : x);
    Outcome outcome = run.with_status(b_bar, [&](const auto&... info) {
      botrys::solve_adjoint(Exec{}, run.input(a).view(), run.input(x).view(),
                            run.input(x_bar).view(), a_bar.view(), b_bar.view(), info...,
                            run.options(botrys::Options{}));
    });
    outcome.more = a_bar.read();
    return outcome;
  });
}

Outcome inverse(Variant variant, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&](const auto& run) {
    return run.map(a, [&](const auto&... views) {
      botrys::inverse(Exec{}, views..., run.options(botrys::Options{}));
    });
  });
}

Outcome lu_factor(Variant variant, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&](const auto& run) {
    auto pivots = run.template output<int>(a[0].rows, 1);
    const auto options = run.options(botrys::LuFactorOptions{});
    Outcome outcome = run.map(a, [&](const auto& from, const auto& to, const auto&... info) {
      how.in_place ? botrys::lu_factor(Exec{}, from, pivots.vectors(), info..., options)
                   : botrys::lu_factor(Exec{}, from, to, pivots.vectors(), info..., options);
    });
    outcome.more = pivots.read();
    return outcome;
  });
}

Outcome lu_solve(Variant variant, const Matrices& lu, const Matrices& pivots, const Matrices& b,
                 const How& how) {
  return with_run(variant, how, {&lu, &b}, [&](const auto& run) {
    const auto factors = run.input(lu);
    const auto rows = run.template input<int>(pivots);
    return run.map(b, [&](const auto&... views) {
      botrys::lu_solve(Exec{}, factors.view(), rows.vectors(), views...,
                       run.options(botrys::LuSolveOptions{}));
    });
  });
}

Outcome determinant(Variant variant, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&](const auto& run) {
    auto result = run.output(1, 1);
    botrys::determinant(Exec{}, run.input(a).view(), result.values(),
                        run.options(botrys::Options{}));
    return Outcome{result.read(), {}};
  });
}

Outcome log_determinant(Variant variant, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&]<class T>(const Run<T>& run) {
    auto sign = run.output(1, 1);
    auto log_abs = run.template output<RealOf<T>>(1, 1);
    botrys::log_determinant(Exec{}, run.input(a).view(), sign.values(), log_abs.values(),
                            run.options(botrys::Options{}));
    return Outcome{sign.read(), {}, log_abs.read()};
  });
}

Outcome triangular_solve(Variant variant, const Matrices& t, const Matrices& b, const How& how) {
  return with_run(variant, how, {&t, &b}, [&](const auto& run) {
    const auto matrices = run.input(t);
    const auto options = run.options(
        botrys::TriangularOptions{.unit_diagonal = how.unit_diagonal,
                                  .side = how.right ? botrys::Side::right : botrys::Side::left});
    return run.map(b, [&](const auto&... views) {
      botrys::triangular_solve(Exec{}, matrices.view(), views..., options);
    });
  });
}

Outcome cholesky_factor(Variant variant, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&](const auto& run) {
    auto matrices = run.input(a);
    return run.with_status(matrices, [&](const auto&... info) {
      botrys::cholesky_factor(Exec{}, matrices.view(), info...,
                              run.options(botrys::CholeskyOptions{}));
    });
  });
}

Outcome cholesky_solve(Variant variant, const Matrices& l, const Matrices& b, const How& how) {
  return with_run(variant, how, {&l, &b}, [&](const auto& run) {
    const auto factors = run.input(l);
    return run.map(b, [&](const auto&... views) {
      botrys::cholesky_solve(Exec{}, factors.view(), views...,
                             run.options(botrys::CholeskyOptions{}));
    });
  });
}

Outcome qr(Variant variant, const Matrices& a, int inner, const How& how) {
  return with_run(variant, how, {&a}, [&](const auto& run) {
    auto q = run.output(a[0].rows, inner), r = run.output(inner, a[0].columns);
    botrys::qr(Exec{}, run.input(a).view(), q.view(), r.view(), run.options(botrys::Options{}));
    return Outcome{q.read(), {}, r.read()};
  });
}

Outcome least_squares(Variant variant, const Matrices& a, const Matrices& b, const How& how) {
  return with_run(on_host ? variant : without_vendor(variant), how, {&a, &b}, [&](const auto& run) {
    auto x = run.output(a[0].columns, b[0].columns);
    auto ranks = run.template output<int>(1, 1);
    const auto options = run.options(
        botrys::LeastSquaresOptions{.tolerance = how.tolerance, .rank = ranks.values()});
    Outcome outcome = run.with_status(x, [&](const auto&... info) {
      botrys::least_squares(Exec{}, run.input(a).view(), run.input(b).view(), x.view(), info...,
                            options);
    });
    outcome.more = ranks.read();
    return outcome;
  });
}

Outcome gemm(Variant variant, Exact alpha, const Matrices& a, const Matrices& b, Exact beta,
             const Matrices& c, Transform op_b, const How& how) {
  return with_run(variant, how, {&c}, [&]<class T>(const Run<T>& run) {
    auto result = run.input(c);
    const auto right = run.input(b);
    const auto call = [&](const auto& from, const auto& to) {
      botrys::gemm(Exec{}, support::from_exact<T>(alpha), run.input(a).view(), from,
                   support::from_exact<T>(beta), to,
                   run.options(botrys::GemmOptions{op_of(how.op), op_of(op_b)}));
    };
    b[0].columns == 1 && op_b == Transform::none ? call(right.vectors(), result.vectors())
                                                 : call(right.view(), result.view());
    return Outcome{result.read(), {}};
  });
}

Outcome transpose(Variant variant, const Matrices& a, const How& how) {
  return with_run(without_vendor(variant), how, {&a}, [&](const auto& run) {
    auto result = run.output(a[0].columns, a[0].rows);
    botrys::transpose(Exec{}, run.input(a).view(), result.view(),
                      run.options(botrys::TransposeOptions{how.op == Transform::adjoint}));
    return Outcome{result.read(), {}};
  });
}

}  // namespace test

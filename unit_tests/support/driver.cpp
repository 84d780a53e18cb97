#include "run.hpp"

namespace test {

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
    const auto options = run.options(botrys::CholeskyOptions{});
    return run.map(a, [&](const auto& from, const auto& to, const auto&... info) {
      how.in_place ? botrys::cholesky_factor(Exec{}, from, info..., options)
                   : botrys::cholesky_factor(Exec{}, from, to, info..., options);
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
  return with_run(
      on_host ? variant : without_vendor(variant), how, {&a, &b}, [&]<class T>(const Run<T>& run) {
        auto x = run.output(a[0].columns, b[0].columns);
        auto ranks = run.template output<int>(1, 1);
        auto residuals = run.template output<RealOf<T>>(b[0].columns, 1);
        const auto options = run.options(
            botrys::LeastSquaresOptions{.tolerance = how.tolerance, .rank = ranks.values()});
        const auto call = [&](const auto&... more) {
          botrys::least_squares(Exec{}, run.input(a).view(), run.input(b).view(), x.view(), more...,
                                options);
        };
        Outcome outcome = run.with_status(x, [&](const auto&... info) {
          how.residuals ? call(residuals.vectors(), info...) : call(info...);
        });
        outcome.more = ranks.read();
        if (how.residuals) outcome.more = residuals.read();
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

// The part of driver.hpp that calls the relatives of expm.
#include "run.hpp"

namespace test {

Outcome expm_frechet(Variant variant, const Matrices& a, const Matrices& e, const How& how) {
  return with_run(variant, how, {&a, &e}, [&](const auto& run) {
    auto matrices = run.input(a), f = run.output(a[0].rows, a[0].rows);
    Outcome outcome = run.map(e, [&](const auto& direction, const auto&... rest) {
      botrys::expm_frechet(Exec{}, matrices.view(), direction, f.view(), rest...,
                           run.options(botrys::Options{}));
    });
    outcome.more = f.read();
    return outcome;
  });
}

Outcome expm_adjoint(Variant variant, const Matrices& a, const Matrices& f_bar, const How& how) {
  return with_run(variant, how, {&a, &f_bar}, [&](const auto& run) {
    const auto matrices = run.input(a);
    return run.map(f_bar, [&](const auto&... views) {
      botrys::expm_adjoint(Exec{}, matrices.view(), views..., run.options(botrys::Options{}));
    });
  });
}

Outcome phi(Variant variant, int k, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&](const auto& run) {
    return run.map(a, [&](const auto&... views) {
      botrys::phi(Exec{}, k, views..., run.options(botrys::Options{}));
    });
  });
}

Outcome phi_all(Variant variant, int k, const Matrices& a, const How& how) {
  return with_run(variant, how, {&a}, [&]<class T>(const Run<T>& run) {
    const int n = a[0].rows;
    auto tall = run.output((k + 1) * n, n);
    const auto v = tall.view();
    const Kokkos::View<T****, Kokkos::LayoutStride> f(
        v.data(), Kokkos::LayoutStride(v.extent(0), v.stride(0), k + 1, n * v.stride(1), n,
                                       v.stride(1), n, v.stride(2)));
    return run.with_status(tall, [&](const auto&... info) {
      botrys::phi_all(Exec{}, run.input(a).view(), f, info..., run.options(botrys::Options{}));
    });
  });
}

Outcome expm_times(Variant variant, const Matrices& a, const Matrices& t, const How& how) {
  return with_run(variant, how, {&a, &t}, [&]<class T>(const Run<T>& run) {
    const auto times = run.template input<RealOf<T>>(t);
    return run.map(a, [&](const auto& from, const auto&... rest) {
      botrys::expm_times(Exec{}, from, times.values(), rest..., run.options(botrys::Options{}));
    });
  });
}

Outcome expm_multiply(Variant variant, const Matrices& a, const Matrices& t, const Matrices& b,
                      const How& how) {
  return with_run(variant, how, {&a, &t, &b}, [&]<class T>(const Run<T>& run) {
    const auto matrices = run.input(a);
    const auto times = run.template input<RealOf<T>>(t);
    return run.map(b, [&](const auto&... views) {
      const auto options = run.options(botrys::Options{});
      t.size() == 1 && how.in_place
          ? botrys::expm_multiply(Exec{}, matrices.view(), t[0](0, 0).real(), views..., options)
          : botrys::expm_multiply(Exec{}, matrices.view(), times.values(), views..., options);
    });
  });
}

}  // namespace test

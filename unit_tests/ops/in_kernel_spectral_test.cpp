// The serial:: and team:: forms of eigh, svd, polar and the functions of Hermitian matrices.
#include <botrys/in_kernel.hpp>

#include "run.hpp"
#include "spectra.hpp"

namespace test {
namespace {

namespace serial = botrys::serial;
namespace team = botrys::team;
using Member = Kokkos::TeamPolicy<>::member_type;

enum class Call { eigh, svd, polar, log, cubic_frechet };
enum class By { fixed_size, thread, team };

struct Cubic {
  template <class Real>
  KOKKOS_FUNCTION Real operator()(Real x) const {
    return x * x * x;
  }
  template <class Real>
  KOKKOS_FUNCTION Real derivative(Real x) const {
    return 3 * x * x;
  }
};

template <class Shape>
using Local =
    Kokkos::View<Shape, Kokkos::LayoutRight, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

/// On one matrix. Y starts as the direction of a derivative.
template <class T>
struct Kernel {
  Call call;
  By by;
  Kokkos::View<T**, Kokkos::LayoutRight> a, x, y;
  Kokkos::View<RealOf<T>*> values;
  Kokkos::View<T*> work;
  Kokkos::View<int> info;

  template <class Matrix, class... Work>
  KOKKOS_FUNCTION int by_thread(const Matrix& from, const Matrix& u, const Matrix& v,
                                const Work&... room) const {
    switch (call) {
      case Call::eigh:
        return serial::eigh(from, values, u, room..., botrys::Triangle::upper);
      case Call::svd:
        return serial::svd(from, u, values, v, room...);
      case Call::polar:
        return serial::polar(from, u, v, room...);
      case Call::log:
        return serial::hermitian_function(botrys::Function::log(), from, u, room...);
      default:
        return serial::hermitian_function_frechet(Cubic{}, from, v, u, v, room...);
    }
  }

  KOKKOS_FUNCTION void operator()(int /*member*/) const {
    using Tensor = Local<T[3][3]>;
    info() = by == By::thread ? by_thread(a, x, y, work)
                              : by_thread(Tensor(a.data()), Tensor(x.data()), Tensor(y.data()));
  }

  KOKKOS_FUNCTION int by_team(const Member& member) const {
    switch (call) {
      case Call::eigh:
        return team::eigh(member, a, values, x, work, botrys::Triangle::upper);
      case Call::svd:
        return team::svd(member, a, x, values, y, work);
      case Call::polar:
        return team::polar(member, a, x, y, work);
      case Call::log:
        return team::hermitian_function(member, botrys::Function::log(), a, x, work);
      default:
        return team::hermitian_function_frechet(member, Cubic{}, a, y, x, y, work);
    }
  }

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const int outcome = by_team(member);
    if (member.team_rank() == member.team_size() - 1) info() = outcome;
  }
};

/// `results` is X, and `more` Y. The workspace is too small by `lack`.
template <class T>
Outcome run(Call call, By by, const Dense& a, const Dense& e, int lack = 0) {
  const int n = a.rows;
  const std::size_t room[] = {
      team::eigh_workspace<T>(n), team::svd_workspace<T>(n, n), team::polar_workspace<T>(n, n),
      team::hermitian_function_workspace<T>(n), team::hermitian_function_frechet_workspace<T>(n)};
  DeviceBatch<T> from(Layout::rows, {a}), x(Layout::rows, 1, n, n), y(Layout::rows, {e});
  DeviceBatch<RealOf<T>> values(Layout::rows, 1, n, 1);
  using Matrix = decltype(Kernel<T>::a);
  const Kernel<T> kernel{call,
                         by,
                         Matrix(from.view().data(), n, a.columns),
                         Matrix(x.view().data(), n, n),
                         Matrix(y.view().data(), n, n),
                         Kokkos::View<RealOf<T>*>(values.view().data(), n),
                         Kokkos::View<T*>("work", room[static_cast<int>(call)] - lack),
                         Kokkos::View<int>("info")};
  Kokkos::deep_copy(kernel.work, T(NAN));
  if (by == By::team) {
    using Policy = Kokkos::TeamPolicy<Kokkos::LaunchBounds<64>>;
    Kokkos::parallel_for(
        Policy(1, std::min(5, Policy(1, 1).team_size_max(kernel, Kokkos::ParallelForTag{}))),
        kernel);
  } else {
    Kokkos::parallel_for(1, kernel);
  }
  int status = 0;
  Kokkos::deep_copy(status, kernel.info);
  return {x.read(), {status}, y.read(), values.read()};
}

class InKernelSpectral : public EveryVariant {
 protected:
  static Outcome run(Call call, By by, const Dense& a, const Dense& e, int lack = 0) {
    return (variant().complex ? test::run<Kokkos::complex<float>> : test::run<double>)(call, by, a,
                                                                                       e, lack);
  }
};

INSTANTIATE_TEST_SUITE_P(, InKernelSpectral,
                         testing::Values(Variant{false, false, Route::own},
                                         Variant{true, true, Route::own}),
                         variant_name);

constexpr std::pair<By, int> callers[] = {
    {By::fixed_size, 3}, {By::thread, 1}, {By::thread, 7}, {By::team, 2}, {By::team, 13}};

TEST_P(InKernelSpectral, Decomposes) {
  for (const auto& [by, n] : callers) {
    for (const Spectrum& s : hard_spectra(variant(), n)) {
      const Dense q = orthonormalized(random(n, n)), scaled = q * diagonal(n, n, column_of(s));
      const Dense h = variant().round(scaled * adjoint(q)),
                  a = variant().round(scaled * orthonormalized(random(n, n)));
      const Outcome eigen = run(Call::eigh, by, h, h), singular = run(Call::svd, by, a, a),
                    factors = run(Call::polar, by, a, a);
      for (const auto& [outcome, error] :
           {std::pair{
                eigen,
                eigen.results[0] * diagonal(n, n, eigen.values[0]) * adjoint(eigen.results[0]) - h},
            {singular,
             singular.results[0] * diagonal(n, n, singular.values[0]) * singular.more[0] - a},
            {factors, factors.results[0] * factors.more[0] - a}}) {
        EXPECT_LE(ratio(variant(), error, std::max(norm(a), norm(h))), most_ratio) << n;
        EXPECT_LE(orthogonality(variant(), outcome.results[0]), most_ratio) << n;
      }
    }
  }
}

TEST_P(InKernelSpectral, DifferentiatesACallersFunction) {
  for (const auto& [by, n] : callers) {
    for (const long double spread : {0.0L, 1e-12L, 1e-5L, 1e-2L, 1.0L}) {
      const Dense noise = random(n, n), e = variant().round(random(n, n));
      const Dense a = variant().round(Dense::identity(n) + spread / n * noise * adjoint(noise));
      const Outcome outcome = run(Call::cubic_frechet, by, a, e);
      EXPECT_LE(relative_error(outcome.results[0], a * a * a), most_ratio * n * epsilon());
      EXPECT_LE(relative_error(outcome.more[0], a * a * e + a * e * a + e * a * a),
                4 * std::pow(epsilon(), 0.8))
          << spread;
      EXPECT_LE(relative_error(taylor_expm(run(Call::log, by, a, e).results[0]), a),
                most_ratio * n * epsilon());
    }
  }
}

TEST_P(InKernelSpectral, Refuses) {
  using namespace botrys::status;
  const Dense a = Dense::identity(3);
  for (const By by : {By::thread, By::team}) {
    expect_statuses(run(Call::log, by, -1.0L * a, a), {outside_domain});
    for (const Call call : {Call::eigh, Call::svd, Call::polar, Call::log, Call::cubic_frechet}) {
      expect_statuses(run(call, by, NAN * a, a), {not_finite});
      expect_statuses(run(call, by, a, a, 1), {no_room});
      expect_statuses(run(call, by, Dense(3, 2), a), {bad_shape});
    }
  }
}

}  // namespace
}  // namespace test

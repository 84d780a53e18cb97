// The rows of the table. An operation says what one matrix costs at least, how its input is made,
// what to call, and how to tell the error.
#include <botrys/botrys.hpp>

#include "inputs.hpp"
#include "through_c.hpp"

namespace perf {
namespace {

using support::Dense;

/// What a call may use. `a` and `x` start as copies of `source` and `b`, before each run.
template <class T>
struct Data {
  Batch<T> source, b, a, x, other;
  Kokkos::View<int**, Kokkos::LayoutStride> pivots;
  Kokkos::View<int*> info;
  Kokkos::View<T*> values;
  Kokkos::View<std::conditional_t<sizeof(T) == (std::is_arithmetic_v<T> ? 4 : 8), float, double>*>
      reals;
};

struct Spec {
  const char* name;
  double entries, multiplications;
  Kind kind = Kind::general;
  int sides = 1;        ///< The columns of B and X.
  bool shared = false;  ///< One A serves the whole batch.
};

template <class T>
Data<T> make_data(const Spec& spec, Layout layout, int n) {
  const Index count = spec.shared ? batch_size<T>(n) * n / 2 : batch_size<T>(n),
              matrices = spec.shared ? 1 : count;
  const bool left = layout == Layout::left;
  return {random_batch<T>(layout, matrices, n, n, spec.kind),
          random_batch<T>(layout, count, n, spec.sides),
          allocate<T>(layout, matrices, n, n),
          allocate<T>(layout, count, n, spec.sides),
          allocate<T>(layout, matrices, n, n),
          decltype(Data<T>::pivots)(
              "pivots", Kokkos::LayoutStride(matrices, left ? 1 : n, n, left ? matrices : 1)),
          Kokkos::View<int*>("info", count),
          Kokkos::View<T*>("values", count),
          decltype(Data<T>::reals)("reals", count)};
}

/// prepare(data) is not timed. error(data) follows our last run.
template <class T, class Prepare, class Call, class Error>
void add_operation(int n, const Spec& spec, Prepare prepare, Call call, Error error) {
  const Row row = make_row<T>(spec.name, n, spec.entries, spec.multiplications);
  const auto trial = [=](const Data<T>& d, Run run, std::function<double()> measure) {
    const auto restore = [=] {
      Kokkos::deep_copy(d.a, d.source);
      Kokkos::deep_copy(d.x, d.b);
      prepare(d);
    };
    return Trial{static_cast<Index>(d.x.extent(0)), std::move(run), std::move(measure), restore};
  };
  for (const Layout layout : {Layout::rows, Layout::columns, Layout::left, Layout::padded}) {
    add(row, ours + name(layout), [=] {
      const Data<T> d = make_data<T>(spec, layout, n);
      const Run in_c = through_c(
          spec.name, {c_array(d.a), c_array(d.b), c_array(d.x), c_array(d.other), c_array(d.pivots),
                      c_array(d.info), c_array(d.values), c_array(d.reals)});
      return trial(d, settings().through_c && in_c ? in_c : Run([=] { call(d); }),
                   [=] { return error(d); });
    });
  }
  for (const Peer& peer : peers_for(spec.name, row.scalar, n)) {
    add(row, peer.name, [=] {
      const Data<T> d = make_data<T>(spec, Layout::columns, n);
      const Run run = peer.bind({n, static_cast<Index>(d.x.extent(0)), d.a.data(), d.x.data(),
                                 d.other.data(), d.pivots.data(), 0, spec.sides});
      return trial(d, run, [=] { return peer.checked ? error(d) : NAN; });
    });
  }
}

template <class T>
void add_operations(int n) {
  using D = const Data<T>&;
  const Exec exec;
  const botrys::Path path = settings().vendor ? botrys::Path::vendor : botrys::Path::automatic;
  const int k = settings().sides > 0 ? settings().sides : n;
  const double n2 = n * n, n3 = n2 * n, both_sides = 2.0 * n * k, triangle = n * (n + 1) / 2.0;
  const auto as_is = [](D) {};
  const auto lu_factor = [=](D d) {
    botrys::lu_factor(exec, d.a, d.pivots, d.info, {.path = path});
  };
  const auto lu_solve = [=](D d) {
    botrys::lu_solve(exec, d.a, d.pivots, d.b, d.x, d.info, {.path = path});
  };
  const auto cholesky_factor = [=](D d) {
    botrys::cholesky_factor(exec, d.a, d.info, {.path = path});
  };
  const auto cholesky_solve = [=](D d) {
    botrys::cholesky_solve(exec, d.a, d.b, d.x, d.info, {.path = path});
  };
  const auto solve = [=](D d) { botrys::solve(exec, d.a, d.b, d.x, d.info, {.path = path}); };
  const auto residual = [](D d) {
    return worst_error<T>({d.source, d.b, d.x},
                          [](const auto& m) { return backward_error(m[0], m[2], m[1]); });
  };
  const auto against = [](auto exact) {
    return [=](D d) {
      return worst_error<T>({d.source, d.b, d.other},
                            [=](const auto& m) { return relative_error(m[2], exact(m[0], m[1])); });
    };
  };
  const auto after = [=](auto call) { return [=](D d) { return call(d), residual(d); }; };
  const auto unchecked = [](D) { return NAN; };

  add_operation<T>(n, {"solve", n2 + both_sides, n3 / 3 + n2 * k, Kind::general, k}, as_is, solve,
                   residual);
  add_operation<T>(
      n, {.name = "shared_solve", .entries = 2.0 * n, .multiplications = n2, .shared = true}, as_is,
      solve, residual);
  add_operation<T>(
      n, {"expm", 2 * n2, 6 * n3, Kind::exponent}, as_is,
      [=](D d) { botrys::expm(exec, d.a, d.other, d.info, {.path = path}); },
      against([](const Dense& a, const Dense&) { return taylor_expm(a); }));
  add_operation<T>(n, {"lu_factor", 2 * n2 + 4.0 * n / sizeof(T), n3 / 3}, as_is, lu_factor,
                   after(lu_solve));
  add_operation<T>(n, {"lu_solve", n2 + both_sides + 4.0 * n / sizeof(T), n2 * k, Kind::general, k},
                   lu_factor, lu_solve, residual);
  add_operation<T>(
      n,
      {"factor_and_20", (2 + solves) * (n2 + 4.0 * n / sizeof(T)) + 2 * solves * n,
       n3 / 3 + solves * n2},
      as_is,
      [=](D d) {
        lu_factor(d);
        for (int i = 0; i < solves; ++i) lu_solve(d);
      },
      residual);
  add_operation<T>(
      n, {"solve_adjoint", 2 * n2 + 3 * n, n3 / 3 + 2 * n2}, as_is,
      [=](D d) {
        botrys::solve_adjoint(exec, d.a, d.b, d.b, d.other, d.x, d.info, {.path = path});
      },
      [](D d) {
        return worst_error<T>({d.source, d.b, d.x}, [](const auto& m) {
          return backward_error(transposed(m[0], true), m[2], m[1]);
        });
      });
  add_operation<T>(
      n, {"inverse", 2 * n2, n3}, as_is,
      [=](D d) { botrys::inverse(exec, d.a, d.other, d.info, {.path = path}); },
      [=](D d) {
        return worst_error<T>({d.source, d.other}, [=](const auto& m) {
          return backward_error(m[0], m[1], Dense::identity(n));
        });
      });
  add_operation<T>(
      n, {"determinant", n2 + 1, n3 / 3}, as_is,
      [=](D d) { botrys::determinant(exec, d.a, d.values, {.path = path}); }, unchecked);
  add_operation<T>(
      n, {"rcond", n2 + 1, n3 / 3}, as_is,
      [=](D d) { botrys::rcond(exec, d.a, d.reals, {.path = path}); }, unchecked);
  add_operation<T>(
      n, {"triangular_solve", triangle + both_sides, n2 * k / 2, Kind::lower, k}, as_is,
      [=](D d) { botrys::triangular_solve(exec, d.a, d.b, d.x, d.info, {.path = path}); },
      residual);
  add_operation<T>(n, {"cholesky_factor", n2 + n, n3 / 6, Kind::positive}, as_is, cholesky_factor,
                   after(cholesky_solve));
  add_operation<T>(n, {"cholesky_solve", triangle + both_sides, n2 * k, Kind::positive, k},
                   cholesky_factor, cholesky_solve, residual);
  add_operation<T>(
      n, {"gemm", 3 * n2, n3, Kind::general, n}, as_is,
      [=](D d) { botrys::gemm(exec, 1, d.a, d.x, 0, d.other, {.path = path}); },
      against(std::multiplies<>()));
  add_operation<T>(
      n, {"transpose", 2 * n2, 0}, as_is, [=](D d) { botrys::transpose(exec, d.a, d.other); },
      against([](const Dense& a, const Dense&) { return transposed(a); }));
  add_operation<T>(
      n, {"qr", 3 * n2, 4 * n3 / 3, Kind::general, n}, as_is,
      [=](D d) { botrys::qr(exec, d.a, d.x, d.other, {.path = path}); },
      [](D d) {
        return worst_error<T>({d.source, d.x, d.other},
                              [](const auto& m) { return relative_error(m[1] * m[2], m[0]); });
      });
  add_operation<T>(
      n, {"least_squares", n2 + both_sides, 2 * n3 / 3 + 1.5 * n2 * k, Kind::general, k}, as_is,
      [=](D d) { botrys::least_squares(exec, d.a, d.b, d.x, d.info); }, residual);
}

/// The whole cost of a call on one small matrix.
void add_single_call() {
#ifdef KOKKOS_ENABLE_SERIAL
  add(make_row<double>("one_call", 4, 24, 37), ours + "rows", [] {
    constexpr int calls = 1000;
    const Kokkos::View<double***, Kokkos::HostSpace> a("a", 1, 4, 4);
    const Kokkos::View<double**, Kokkos::HostSpace> b("b", 1, 4), x("x", 1, 4);
    const Kokkos::View<int*, Kokkos::HostSpace> info("info", 1);
    for (int i = 0; i < 4; ++i) a(0, i, 3 - i) = b(0, i) = i + 1;
    const auto run = [=, serial = Kokkos::Serial{}] {
      for (int i = 0; i < calls; ++i) botrys::solve(serial, a, b, x, info);
    };
    return Trial{calls, run, [=] { return std::abs(x(0, 0) - 1); }};
  });
#endif
}

const Operation all([] {
  for_each_case([]<class T>(T, int n) { add_operations<T>(n); });
  add_single_call();
});

}  // namespace
}  // namespace perf

// Eigenvalues and singular values of matrices with uniform entries. The floors count the
// multiplications of Householder reduction and of two sweeps of the QR iteration for each value.
#include <botrys/botrys.hpp>
#include <botrys/in_kernel.hpp>

#include "inputs.hpp"

namespace perf {
namespace {

using support::Dense;

template <class T>
struct Data {
  using Real = std::conditional_t<sizeof(T) == (std::is_arithmetic_v<T> ? 4 : 8), float, double>;

  Batch<T> a, x, y;
  Batch<Real> reals;
  Kokkos::View<int*> info;

  auto values() const { return Kokkos::subview(reals, Kokkos::ALL, Kokkos::ALL, 0); }
};

/// error(A, X, Y) judges our results. The peers are those of `peers`.
template <class T, class Call>
void add_spectral(const char* name, const char* peers, int n, double matrices, double products,
                  Call call, double (*error)(const std::vector<Dense>&)) {
  const Row row = make_row<T>(name, n, matrices * n * n + n, products * n * n * n);
  const Index count = std::max<Index>(batch_size<T>(n) / (4 + n / 4), 16);  // as they take long
  const auto make = [=](Layout layout) {
    return Data<T>{random_batch<T>(layout, count, n, n), allocate<T>(layout, count, n, n),
                   allocate<T>(layout, count, n, n),
                   allocate<typename Data<T>::Real>(layout, count, n, 1),
                   Kokkos::View<int*>("info", count)};
  };
  for (const Layout layout : tuned_layouts) {
    add(row, ours + support::name(layout), [=] {
      const Data<T> d = make(layout);
      return Trial{count, [=] { call(d); },
                   [=] {
                     return error != nullptr ? worst_error<T>({d.a, d.x, d.y}, error) : NAN;
                   }};
    });
  }
  for (const Peer& peer : peers_for(peers, row.scalar, n)) {
    add(row, peer.name, [=] {
      const Data<T> d = make(Layout::columns);
      const auto a = allocate<T>(Layout::columns, count, n, n);
      return Trial{count, peer.bind({n, count, a.data(), d.y.data(), d.x.data(), nullptr, 0, n}),
                   [] { return NAN; }, [=] { Kokkos::deep_copy(flat(a), flat(d.a)); }};
    });
  }
}

/// What X^H A Y has beside its diagonal.
double off_diagonal(const Dense& x, const Dense& a, const Dense& y) {
  Dense product = transposed(x, true) * a * y;
  for (int i = 0; i < a.rows; ++i) product(i, i) = 0;
  return static_cast<double>(norm(product) / norm(a));
}

double eigh_error(const std::vector<Dense>& m) {
  const Dense& a = m[0];
  return off_diagonal(
      m[1],
      Dense::from(a.rows, a.rows,
                  [&](int i, int j) {
                    return i > j ? a(i, j) : i < j ? std::conj(a(j, i)) : a(i, i).real();
                  }),
      m[1]);
}

double svd_error(const std::vector<Dense>& m) {
  return off_diagonal(m[1], m[0], transposed(m[2], true));
}

double polar_error(const std::vector<Dense>& m) { return relative_error(m[1] * m[2], m[0]); }

/// Each thread copies a 3 x 3 matrix to an array of its own.
template <bool Polar>
struct EachThread {
  template <class Shape>
  using Local =
      Kokkos::View<Shape, Kokkos::LayoutRight, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;
  using Tensor = Local<double[3][3]>;

  Data<double> d;

  KOKKOS_FUNCTION void operator()(Index m) const {
    double x[9], y[9];
    for (int e = 0; e < 9; ++e) x[e] = d.a(m, e / 3, e % 3);
    if constexpr (Polar) {
      botrys::serial::polar(Tensor(x), Tensor(x), Tensor(y));
    } else {
      botrys::serial::eigh(Tensor(x), Local<double[3]>(y), Tensor(x));
    }
    for (int e = 0; e < 9; ++e) d.x(m, e / 3, e % 3) = x[e];
    for (int e = 0; e < (Polar ? 9 : 3); ++e) d.y(m, e / 3, e % 3) = y[e];
  }

  static void run(const Data<double>& d) { Kokkos::parallel_for(d.info.size(), EachThread{d}); }
};

template <class T>
void add_all(int n) {
  using D = const Data<T>&;
  const Exec exec;
  add_spectral<T>(
      "eigh", "eigh", n, 1.5, 5.5, [=](D d) { botrys::eigh(exec, d.a, d.values(), d.x, d.info); },
      eigh_error);
  add_spectral<T>(
      "eigvalsh", "eigvalsh", n, 0.5, 0.67,
      [=](D d) { botrys::eigvalsh(exec, d.a, d.values(), d.info); }, nullptr);
  add_spectral<T>(
      "svd", "svd", n, 3, 10.5, [=](D d) { botrys::svd(exec, d.a, d.x, d.values(), d.y, d.info); },
      svd_error);
  add_spectral<T>(
      "singular_values", "singular_values", n, 1, 1.33,
      [=](D d) { botrys::singular_values(exec, d.a, d.values(), d.info); }, nullptr);
  add_spectral<T>(
      "polar", "svd", n, 3, 12, [=](D d) { botrys::polar(exec, d.a, d.x, d.y, d.info); },
      polar_error);
  if constexpr (std::is_same_v<T, double>) {
    if (n != 3) return;
    add_spectral<T>("serial_eigh", "eigh", n, 1.5, 5.5, EachThread<false>::run, eigh_error);
    add_spectral<T>("serial_polar", "svd", n, 3, 12, EachThread<true>::run, polar_error);
  }
}

const Operation all([] { for_each_case([]<class T>(T, int n) { add_all<T>(n); }); });

}  // namespace
}  // namespace perf

// The relatives of expm, on its matrices. The floor counts the least products that each could take.
#include <botrys/botrys.hpp>

#include "inputs.hpp"

namespace perf {
namespace {

template <class T>
struct Data {
  Batch<T> a, e, f, l, b, x;
  Kokkos::View<T****, Kokkos::LayoutStride> stack;  ///< Of four, whose last is f.
  Kokkos::View<std::conditional_t<sizeof(T) == (std::is_arithmetic_v<T> ? 4 : 8), float, double>*>
      t;
  Kokkos::View<int*> info;
};

/// exact(a, e, b) is what the call should leave in `result`.
template <class T, class Call, class Exact>
void add_function(const char* name, int n, double matrices, double products,
                  Batch<T> Data<T>::*result, Call call, Exact exact) {
  for (const Layout layout : tuned_layouts) {
    add(make_row<T>(name, n, matrices * n * n, products * n * n * n), ours + support::name(layout),
        [=] {
          const Index count = batch_size<T>(n);
          const Index depth = std::string(name).starts_with("phi") ? 4 : 1;
          const auto all = allocate<T>(layout, depth * count, n, n);
          const Index step = all.stride(0), stride = layout == Layout::left ? 1 : depth * step,
                      apart = layout == Layout::left ? count : step;
          const decltype(Data<T>::stack) stack(
              all.data(), Kokkos::LayoutStride(count, stride, depth, apart, n, all.stride(1), n,
                                               all.stride(2)));
          Data<T> d{random_batch<T>(layout, count, n, n, Kind::exponent),
                    random_batch<T>(layout, count, n, n),
                    Kokkos::subview(stack, Kokkos::ALL, depth - 1, Kokkos::ALL, Kokkos::ALL),
                    allocate<T>(layout, count, n, n),
                    random_batch<T>(layout, count, n, 1),
                    allocate<T>(layout, count, n, 1),
                    stack,
                    decltype(d.t)("t", count),
                    Kokkos::View<int*>("info", count)};
          Kokkos::deep_copy(d.t, 1);
          if (std::string(name).starts_with("shared"))
            d.a = Kokkos::subview(d.a, std::pair(0, 1), Kokkos::ALL, Kokkos::ALL);
          return Trial{count, [all, call, d] { call(d); },
                       [=] {
                         return worst_error<T>({d.a, d.e, d.b, d.*result}, [=](const auto& m) {
                           return relative_error(m[3], exact(m[0], m[1], m[2]));
                         });
                       }};
        });
  }
}

template <class T>
void add_functions(int n) {
  using D = const Data<T>&;
  using M = const support::Dense&;
  const Exec exec;
  const auto identity = support::Dense::identity(n);
  add_function<T>(
      "expm_frechet", n, 4, 18, &Data<T>::l,
      [=](D d) { botrys::expm_frechet(exec, d.a, d.e, d.f, d.l, d.info); },
      [](M a, M e, M) { return taylor_frechet(a, e); });
  add_function<T>(
      "expm_adjoint", n, 3, 17, &Data<T>::l,
      [=](D d) { botrys::expm_adjoint(exec, d.a, d.e, d.l, d.info); },
      [](M a, M e, M) { return taylor_frechet(transposed(a, true), e); });
  add_function<T>(
      "phi_0_to_3", n, 5, 13, &Data<T>::f,
      [=](D d) { botrys::phi_all(exec, d.a, d.stack, d.info); },
      [=](M a, M, M) { return taylor_phi(3, a, identity); });
  for (const char* name : {"expm_times", "shared_expm_times"}) {
    add_function<T>(
        name, n, 1, 3, &Data<T>::f, [=](D d) { botrys::expm_times(exec, d.a, d.t, d.f, d.info); },
        [](M a, M, M) { return taylor_expm(a); });
  }
  add_function<T>(
      "expm_multiply", n, 1, 0, &Data<T>::x,
      [=](D d) { botrys::expm_multiply(exec, d.a, d.t, d.b, d.x, d.info); },
      [](M a, M, M b) { return taylor_phi(0, a, b); });
}

const Operation all([] { for_each_case([]<class T>(T, int n) { add_functions<T>(n); }); });

}  // namespace
}  // namespace perf

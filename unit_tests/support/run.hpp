// What the functions of driver.hpp are made of.
#pragma once

#include <botrys/botrys.hpp>

#include "device_batch.hpp"

namespace test {

using Exec = Kokkos::DefaultExecutionSpace;

inline constexpr bool on_host = std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>;

template <class T>
using RealOf = std::conditional_t<sizeof(T) == (std::is_arithmetic_v<T> ? 4 : 8), float, double>;

inline botrys::Op op_of(Transform transform) {
  constexpr botrys::Op ops[] = {botrys::Op::none, botrys::Op::transpose, botrys::Op::adjoint};
  return ops[static_cast<int>(transform)];
}

inline std::string kernel_name(botrys::Path path, const char* kernel) {
  return std::string(name(path)) + ": " + kernel;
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

  ~Run() {
    if (how_.kernel != nullptr) *how_.kernel = kernel_name(plan_.path, plan_.kernel);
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
    if (how_.kernel != nullptr) options.dry_run = &plan_;
    if (how_.only) {
      const Kokkos::View<std::int64_t*> indices("only", how_.only->size());
      Kokkos::deep_copy(indices, Kokkos::View<const std::int64_t*, Kokkos::HostSpace>(
                                     how_.only->data(), indices.size()));
      options.only = indices;
    }
    if constexpr (requires { options.op; }) options.op = op_of(how_.op);
    if constexpr (requires { options.periodic; }) options.periodic = how_.periodic;
    if constexpr (requires { options.pivot; }) options.pivot = how_.pivot;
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
  mutable botrys::Plan plan_;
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
inline Variant without_vendor(Variant variant) {
  if (variant.route == Route::vendor) variant.route = Route::own;
  return variant;
}

}  // namespace test

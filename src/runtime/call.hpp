// The steps that every call takes once its shapes are checked: take the operands, arrange the
// batch, choose a kernel, and run.
#pragma once

#include <array>
#include <botrys/detail/core/options.hpp>
#include <climits>
#include <string>
#include <tuple>

#include "build_info.hpp"
#include "runtime/batches.hpp"
#include "runtime/checks.hpp"
#include "runtime/guest.hpp"
#include "runtime/instantiate.hpp"
#include "runtime/launch.hpp"
#include "runtime/memory/workspace.hpp"
#include "runtime/subsets.hpp"

namespace botrys::detail {

/// Returns f(T{}), for the scalar's T. The scalar must be one that the library is compiled for.
template <int Place = 0, class F>
auto with_scalar([[maybe_unused]] Scalar scalar, F f) {
  using T = std::tuple_element_t<Place, std::tuple<float, double, ComplexFloat, ComplexDouble>>;
  if constexpr (!is_compiled(Scalar{Place})) {
    return with_scalar<Place + 1>(scalar, f);
  } else if constexpr (BOTRYS_SCALAR_MASK >> Place == 1) {  // the last one
    return f(T{});
  } else {
    return scalar == Scalar{Place} ? f(T{}) : with_scalar<Place + 1>(scalar, f);
  }
}

template <class T>
T from_kokkos(const Kokkos::complex<double>& x) {
  if constexpr (is_complex<T>) {
    return convert<T>(ComplexDouble{x.real(), x.imag()});
  } else {
    return static_cast<T>(x.real());
  }
}

/// For how many members, each with so many columns, a shared matrix is worth factoring again.
inline Index least_sharers(int n, Index columns) {
  return ceil_div(tuning::least_columns(n), std::max<Index>(columns, 1));
}

/// Throws std::runtime_error if this CPU cannot run the code that was compiled for BOTRYS_CPU_ARCH.
void require_cpu_instructions();

template <class Exec>
inline constexpr bool has_vendor = is_gpu<Exec> ? BOTRYS_HAS_GPU_VENDOR : BOTRYS_HAS_LAPACK;

/// Held while a call launches its kernels: its region for Kokkos Tools.
class CallScope {
 public:
  CallScope(const char* call, Path path);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

 private:
  bool watched_ = Kokkos::Tools::profileLibraryLoaded();
};

template <class Exec>
class Call : public Checks {
 public:
  /// `name` must be a string literal.
  Call(const Exec& exec, const char* name, const Options& options)
      : Checks(name), exec_(exec), options_(options) {
    held(options.only);
  }

  /// The operand of a View in an options struct.
  Operand held(const HeldView& view) const {
    if (!view.accessible_from<Exec>()) {
      fail(std::string(view.operand().name) + " is in memory that " + Exec::name() +
           " cannot access");
    }
    return view.operand();
  }

  Operand held(const Gamma* gamma, Scalar scalar) const {
    if (gamma == nullptr) return {};
    if (gamma->operand() && gamma->scalar != scalar) fail(".gamma must hold the scalar type of A");
    return held(*gamma);
  }

  /// Checks that `values` are those of a pattern, and that the instance can read that.
  void pattern(const PatternInfo& info, const Operand& values) const {
    if (!(is_gpu<Exec> ? info.on_device : info.on_host))
      fail(std::string("the pattern is in memory that ") + Exec::name() + " cannot access");
    entries(values, info.plain.count);
  }

  /// The size of the square matrices that `a` holds, densely or as the values of a pattern.
  int square(const Operand& a, const PatternInfo* info = nullptr) {
    if (info == nullptr) return Checks::square(a);
    pattern(*info, a);
    if (info->rows != info->columns)
      fail("the pattern is " + std::to_string(info->rows) + " x " + std::to_string(info->columns) +
           ", and must be square");
    // The tuned kernels put each value of a pattern in its place, and cannot add up several.
    allows_tuned_ = !info->repeats;
    return info->rows;
  }

  /// Checks the batch axes and the memory of all operands. The first output gives the batch, unless
  /// an input `batch` does.
  void take(std::initializer_list<Operand*> inputs, std::initializer_list<Output> outputs,
            Operand* batch = nullptr) {
    Operand* full = operands_[count_++] = batch != nullptr ? batch : outputs.begin()->operand;
    for (const Output& output : outputs) {
      output.may_be_sum ? shared_or_whole(*output.operand, *full) : whole(*output.operand, *full);
      if (output.operand != full) operands_[count_++] = output.operand;
    }
    for (Operand* input : inputs) {
      shared_or_whole(*input, *full);
      if (input != full) operands_[count_++] = input;
    }
    ragged_ = full->starts != nullptr;
    in_place_ = !ragged_ && (apart(inputs, outputs, options_.only.operand()) || batch != nullptr);
  }

  /// Whether a gradient is summed along some axis of the batch.
  bool is_sum(const Operand& gradient, const Operand& whole) const {
    const Index members = gradient.extent[Operand::outer] * gradient.extent[Operand::inner];
    const bool sum = members != whole.extent[Operand::outer] * whole.extent[Operand::inner];
    if (sum && members > 1 && options_.only.operand())
      fail(std::string("with .only, ") + gradient.name +
           " must be summed along both batch axes or neither");
    return sum;
  }

  /// Rewrites the batch strides of the operands that were taken; see arrange_batch. A shared matrix
  /// is worth preparing again for `sharers` members.
  const Batch& arrange(std::initializer_list<const Operand*> matrix = {}, Index sharers = 1) {
    least_sharers_ = sharers;
    return batch_ = arrange_batch({operands_.data(), count_}, {matrix.begin(), matrix.size()},
                                  options_.only.operand());
  }

  /// Runs the problem that make_problem(T{}) returns, for the scalar's T.
  template <class MakeProblem>
  void run(Scalar scalar, MakeProblem make_problem) const {
    run(scalar, make_problem, [](const auto&... arguments) { return launch(arguments...); });
  }

  /// For a call that has more steps than that problem, which still decides the path.
  /// steps(target, problem, kernel) does them all, or measures their workspace.
  template <class MakeProblem, class Steps>
  void run(Scalar scalar, MakeProblem make_problem, Steps steps) const {
    with_scalar(scalar, [&](auto type) {
      auto problem = make_problem(type);
      const auto& kernel = choose_kernel(problem);
      const std::size_t bytes = steps(Target<Exec>{exec_}, problem, kernel);
      if (options_.dry_run != nullptr) {
        *options_.dry_run = {kernel.path, std::max(bytes, subset_workspace(batch_, in_place_)),
                             kernel.name};
        return;
      }
      const CallScope scope(name(), kernel.path);
      if (!ragged_) check_subset(exec_, name(), batch_, in_place_);
      // A GPU reports the indices of `.only` later, and an empty batch has no member to read
      // instead.
      if (batch_.size() > 0 && batch_.outer * batch_.inner == 0) return;
      steps(Target<Exec>{exec_, name(), lease_workspace(exec_, bytes).data}, problem, kernel);
    });
  }

 private:
  bool allows(Path path) const {
    const Path wanted = options_.path;
    if (path == Path::vendor) return wanted == path || wanted == Path::automatic;
    return (allows_tuned_ || path == Path::team) &&
           (wanted == path || wanted == Path::automatic || wanted == Path::own);
  }

  /// It also divides the members that share a matrix among as many work items as the path wants.
  template <class Problem>
  const Kernel<Problem>& choose_kernel(Problem& problem) const {
    const Kernel<Problem>* kernel =
        find_kernel(exec_, problem, has_vendor<Exec> && options_.path == Path::automatic,
                    [&](Path path) { return allows(path); });
    if (kernel == nullptr)
      fail(std::string("the ") + botrys::name(options_.path) +
           " path does not serve these matrices of size " +
           std::to_string(std::ranges::max(problem.extents())) + " on " + Exec::name());
    if (kernel->path == Path::cpu) require_cpu_instructions();
    if (problem.batch.per_matrix == 1) return *kernel;
    divide_sharers(problem.batch, wanted_items(exec_, kernel->path), least_sharers_);
    return kernel_on(exec_, problem, kernel->path);
  }

  const gpu::Guest<Exec> guest_{};
  const Exec& exec_;
  const Options& options_;
  std::array<Operand*, 12> operands_{};
  std::size_t count_ = 0;
  bool in_place_ = false;  ///< Or with sums: either way, `.only` may not name a member twice.
  bool ragged_ = false;    ///< One group of a ragged batch, which was checked as a whole.
  bool allows_tuned_ = true;
  Index least_sharers_ = 1;
  Batch batch_;
};

}  // namespace botrys::detail

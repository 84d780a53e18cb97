// The steps that every call takes once its shapes are checked: take the operands, choose a path,
// lay out the batch, and run.
#pragma once

#include <array>
#include <botrys/core/options.hpp>
#include <climits>
#include <string>
#include <tuple>

#include "dispatch/batches.hpp"
#include "dispatch/checks.hpp"
#include "dispatch/launch.hpp"
#include "dispatch/subsets.hpp"
#include "runtime/guest.hpp"
#include "runtime/workspace.hpp"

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

/// The tuned kernels put each value of a pattern in its place, and cannot add up several.
inline tuning::Crossovers solve_crossovers(const PatternInfo* pattern) {
  tuning::Crossovers crossovers = tuning::solve;
  if (pattern != nullptr && pattern->repeats) crossovers.cpu.tuned_to = crossovers.gpu.tuned_to = 0;
  return crossovers;
}

/// For how many members, each with so many columns, a shared matrix is worth factoring again.
inline Index least_turns(int n, Index columns) {
  return ceil_div(tuning::least_columns(n), std::max<Index>(columns, 1));
}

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
  int square(const Operand& a, const PatternInfo* info = nullptr) const {
    if (info == nullptr) return Checks::square(a);
    pattern(*info, a);
    if (info->rows != info->columns)
      fail("the pattern is " + std::to_string(info->rows) + " x " + std::to_string(info->columns) +
           ", and must be square");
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

  /// Chooses by the extents of the matrices. Where one is 0, there is only the team path.
  /// A refusal names their size, or else the `subject`.
  void choose_path(std::initializer_list<Index> extents, const tuning::Crossovers& crossovers,
                   const char* subject = nullptr) {
    tuning::Limits limits = is_gpu<Exec> ? crossovers.gpu : crossovers.cpu;
    if (is_gpu<Exec> && limits.tuned_to > tuning::gpu_limit && !gpu::device_of(exec_).fast_tiles)
      limits.vendor_from = tuning::gpu_limit + 1;  // the blocked kernels count on those
    const Index least = std::min(extents), most = std::max(extents);
    const Path tuned = is_gpu<Exec> ? Path::gpu : Path::cpu, wanted = options_.path;
    const bool tuned_serves = most <= limits.tuned_to;
    const bool vendor_serves =
        vendor::available<Exec> && limits.vendor_from != tuning::never && most <= INT_MAX;
    if (wanted == Path::automatic && vendor_serves && most >= limits.vendor_from) {
      path_ = Path::vendor;
    } else if (wanted == Path::automatic || wanted == Path::own) {
      path_ = tuned_serves ? tuned : Path::team;
    } else if (wanted == Path::team || (wanted == tuned && tuned_serves) ||
               (wanted == Path::vendor && vendor_serves)) {
      path_ = wanted;
    } else {
      fail(std::string("the ") + botrys::name(wanted) + " path does not serve " +
           (subject != nullptr ? subject : "matrices of size " + std::to_string(most)) + " on " +
           Exec::name());
    }
    if (least == 0) path_ = Path::team;
    if (path_ == Path::cpu) require_cpu_instructions();
  }

  Path path() const { return path_; }

  /// Rewrites the batch strides of the operands that were taken; see arrange_batch. A job is worth
  /// repeating for so many `turns`.
  const Batch& arrange(std::initializer_list<const Operand*> matrix, Index turns) {
    batch_ = arrange_batch({operands_.data(), count_}, {matrix.begin(), matrix.size()},
                           options_.only.operand());
    divide_spans(batch_, wanted_jobs(exec_, path_), turns);
    return batch_;
  }

  /// make_launch(T{}) returns a Launch, or anything else with its workspace_bytes() and run().
  template <class MakeLaunch>
  void run(Scalar scalar, MakeLaunch make_launch) const {
    with_scalar(scalar, [&](auto type) { run(make_launch(type)); });
  }

 private:
  template <class SomeLaunch>
  void run(const SomeLaunch& launch) const {
    const std::size_t bytes = launch.workspace_bytes();
    if (options_.dry_run != nullptr) {
      *options_.dry_run = {path_, std::max(bytes, subset_workspace(batch_, in_place_))};
      return;
    }
    const CallScope scope(name(), path_);
    if (!ragged_) check_subset(exec_, name(), batch_, in_place_);
    // A GPU reports the indices of `.only` later, and an empty batch has no member to read instead.
    if (batch_.size() > 0 && batch_.outer * batch_.inner == 0) return;
    launch.run(name(), lease_workspace(exec_, bytes).data);
  }

  const gpu::Guest<Exec> guest_{};
  const Exec& exec_;
  const Options& options_;
  std::array<Operand*, 12> operands_{};
  std::size_t count_ = 0;
  bool in_place_ = false;  ///< Or with sums: either way, `.only` may not name a member twice.
  bool ragged_ = false;    ///< One group of a ragged batch, which was checked as a whole.
  Path path_ = Path::automatic;
  Batch batch_;
};

}  // namespace botrys::detail

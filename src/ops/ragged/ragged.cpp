// Checks a ragged call as a whole, and then makes the ordinary call on each group. That gets the
// group's members as its `.only`, and finds each of them by a table of starts.
#include <botrys/expm.hpp>
#include <botrys/gemm.hpp>
#include <botrys/lu.hpp>
#include <botrys/ragged.hpp>

#include "ops/ragged/null_pointers.hpp"
#include "runtime/checks.hpp"
#include "runtime/guest.hpp"
#include "runtime/memory/workspace.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail {

class RaggedCall : Checks {
  using Kind = RaggedKind;

 public:
  RaggedCall(const ragged::Sizes& sizes, const RaggedArguments& arguments, Op op)
      : Checks(name_of(arguments.kind)), sizes_(sizes), all_(arguments), op_(op) {}

  template <class Exec>
  void check() const {
    if (!sizes_.matrix_starts_.accessible_from<Exec>())
      fail(std::string("the Sizes are in memory that ") + Exec::name() + " cannot access");
    const bool has_rhs = static_cast<bool>(all_.b);
    if (!has_rhs && op_ != Op::none) fail("it takes no .op");
    if (has_rhs && columns(all_.b) != columns(all_.result))
      fail("X must have as many columns as B");
    Operand a = used(all_.a, true, is_gpu<Exec>),
            result = used(all_.result, !has_rhs, is_gpu<Exec>);
    Operand b = used(all_.b, false, is_gpu<Exec>), pivots = used(all_.pivots, false, is_gpu<Exec>),
            info = all_.info;
    if (info && info.extent[Operand::inner] != sizes_.count())
      fail("info has " + std::to_string(info.extent[Operand::inner]) + " entries for " +
           std::to_string(sizes_.count()) + " members");
    if (all_.kind == Kind::lu_factor) {
      apart({}, {{&result}, {&pivots}, {&info}}, {});
    } else {
      apart({&a, &b, &pivots},
            {{&result, all_.kind == Kind::gemm ? nullptr
                       : has_rhs               ? &b
                                               : &a},
             {&info}},
            {});
    }
  }

  /// Returns the path of the largest size, and the most workspace of any.
  template <class Exec>
  Plan plan(const Exec& exec, Path path) const {
    Plan whole;
    for (const auto& group : *sizes_.groups_) {
      Plan own;
      run(exec, operands_of(group.n), {group.members, path, &own});
      whole = {own.path, std::max(whole.workspace_bytes, own.workspace_bytes), own.kernel};
    }
    return whole;
  }

  /// On the host, the groups take turns, a part at a time, so that all are at about the same place
  /// in memory. Each page is then looked up once, and not once for each group that has members on
  /// it.
  template <class Exec>
  void run(const Exec& exec, Path path) const {
    const Index threads = is_gpu<Exec> ? 1 : exec.concurrency();
    const Index bytes =
        sizes_.matrix_entries() * std::max(all_.a.element_bytes, all_.a.pointee_bytes);
    const bool screens = is_gpu<Exec> && has_pointers();
    const Index rounds = screens        ? 1 + sizes_.count() / NullPointerScreen::most_members
                         : is_gpu<Exec> ? 1
                                        : 1 + bytes / (tuning::ragged_window * threads);
    for (Index round = 0; round < rounds; ++round) {
      for (const auto& group : *sizes_.groups_) {
        const Index count = group.members.operand().extent[Operand::inner],
                    unit = tuning::ragged_least_part * threads;
        const auto edge = [&](Index r) {
          return std::min(count, ceil_div(count, unit) * r / rounds * unit);
        };
        if (edge(round) == edge(round + 1)) continue;
        Options options{group.members, path};
        options.only.narrow(edge(round), edge(round + 1));
        screens ? run_screened(exec, group.n, options) : run(exec, operands_of(group.n), options);
      }
    }
  }

 private:
  static const char* name_of(Kind kind) {
    constexpr const char* names[] = {"botrys::ragged::solve",    "botrys::ragged::lu_factor",
                                     "botrys::ragged::lu_solve", "botrys::ragged::inverse",
                                     "botrys::ragged::gemm",     "botrys::ragged::expm"};
    return names[static_cast<int>(kind)];
  }

  static Index columns(const RaggedOperand& operand) {
    return operand.pointee_bytes > 0 ? operand.columns_each : operand.columns();
  }

  /// The part of an operand that the batch occupies.
  Operand used(const RaggedOperand& operand, bool matrices, bool on_gpu) const {
    if (!operand) return {};
    const std::string name = operand.name;
    const bool pointers = operand.pointee_bytes > 0;
    const Index needed = pointers   ? sizes_.count()
                         : matrices ? sizes_.matrix_entries()
                                    : sizes_.vector_entries();
    if (operand.rows() < needed)
      fail(name + " has " + std::to_string(operand.rows()) + " entries, and needs " +
           std::to_string(needed));
    if (operand.data == nullptr && needed > 0 && columns(operand) > 0) fail(name + " has no data");
    if (pointers) check_pointers(operand, matrices, on_gpu);
    Operand part = operand;
    part.extent[Operand::row] = needed;
    return part;
  }

  void check_pointers(const RaggedOperand& operand, bool matrices, bool on_gpu) const {
    const std::string name = operand.name;
    if (operand.columns_each < 0) fail(name + " has a negative number of columns");
    const Index largest = sizes_.groups_->empty() ? 0 : sizes_.groups_->back().n;
    const Index line =
        matrices || sizes_.order_ == ragged::Order::column_major ? largest : operand.columns_each;
    if (operand.leading_dimension != 0 && operand.leading_dimension < line)
      fail("the leading dimension of " + name + " is " + std::to_string(operand.leading_dimension) +
           ", and must be at least " + std::to_string(line));
    for (Index m = 0; !on_gpu && operand.columns_each > 0 && m < sizes_.count(); ++m) {
      if (static_cast<void* const*>(operand.data)[m] == nullptr && (*sizes_.sizes_)[m] > 0)
        fail("pointer " + std::to_string(m) + " of " + name + " is null");
    }
  }

  /// The operand as the members of size n see it.
  Operand of_size(const RaggedOperand& whole, int n, bool matrices) const {
    if (!whole) return {};
    const bool pointers = whole.pointee_bytes > 0,
               by_columns = sizes_.order_ == ragged::Order::column_major;
    const Index wide = matrices ? n : columns(whole),
                step = pointers ? 1 : larger<Index>(1, whole.stride[Operand::row]);
    const Index line =
        whole.leading_dimension != 0 ? whole.leading_dimension : (by_columns ? n : wide) * step;
    Operand part{whole.name, whole.data, pointers ? whole.pointee_bytes : whole.element_bytes,
                 1,          2,          {1, sizes_.count(), n, wide}};
    part.stride = {0, larger<Index>(2, n * wide), by_columns ? step : line,
                   by_columns ? line : step};
    if (!pointers && !matrices)
      part.stride = {0, part.stride[Operand::inner], step, whole.stride[Operand::column]};
    const HeldView& starts = matrices ? sizes_.matrix_starts_ : sizes_.vector_starts_;
    part.starts = static_cast<const Index*>(pointers ? whole.data : starts.operand().data);
    part.start_stride = pointers ? 0 : step;
    return part;
  }

  NullPointerScreen::Operands operands_of(int n) const {
    return {of_size(all_.result, n, !all_.b), of_size(all_.a, n, true), of_size(all_.b, n, false),
            of_size(all_.pivots, n, false), all_.info};
  }

  bool has_pointers() const {
    return all_.a.pointee_bytes + all_.result.pointee_bytes + all_.b.pointee_bytes +
               all_.pivots.pointee_bytes >
           0;
  }

  template <class Exec>
  void run_screened(const Exec& exec, int n, const Options& options) const {
    [[maybe_unused]] const gpu::Guest<Exec> guest{};
    NullPointerScreen::Operands operands = operands_of(n), counted = operands;
    Arena counting;
    const NullPointerScreen sized(counted, options.only.operand(), counting);
    const Lease memory = lease_workspace(exec, counting.used());
    Arena arena(memory.data);
    const NullPointerScreen screen(operands, options.only.operand(), arena);
    for_each_index("botrys::ragged[null pointers]", exec, screen.count(), screen);
    run(exec, operands, {screen.kept(), options.path});
  }

  template <class Exec>
  void run(const Exec& exec, const NullPointerScreen::Operands& operands,
           const Options& options) const {
    const auto& [result, a, b, pivots, info] = operands;
    if (all_.kind == Kind::lu_factor) {
      dispatch(exec, LuArguments{all_.scalar, a, result, pivots, info}, options);
    } else if (all_.kind == Kind::gemm) {
      dispatch(exec, GemmArguments{all_.scalar, a, b, result, op_, Op::none, all_.alpha, all_.beta},
               options);
    } else if (all_.kind == Kind::expm) {
      dispatch(exec,
               FunctionArguments{ExpmKind::expm, "botrys::expm", all_.scalar, a, result, info},
               options);
    } else {
      const SolveKind kind = pivots ? SolveKind::lu : b ? SolveKind::general : SolveKind::inverse;
      dispatch(exec, SolveArguments{kind, all_.scalar, a, b, result, info, op_, pivots}, options);
    }
  }

  const ragged::Sizes& sizes_;
  const RaggedArguments& all_;
  Op op_;
};

template <class Exec>
void dispatch(const Exec& exec, const ragged::Sizes& sizes, const RaggedArguments& arguments,
              const ragged::Options& options) {
  const RaggedCall call(sizes, arguments, options.op);
  call.check<Exec>();
  // A path that cannot serve some size must throw before anything is written.
  const Plan plan = options.dry_run != nullptr || options.path != Path::automatic
                        ? call.plan(exec, options.path)
                        : Plan{};
  options.dry_run != nullptr ? void(*options.dry_run = plan) : call.run(exec, options.path);
}

#define BOTRYS_INSTANTIATE(Exec)                                                    \
  template void dispatch(const Exec&, const ragged::Sizes&, const RaggedArguments&, \
                         const ragged::Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

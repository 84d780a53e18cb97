// A matrix with sorted rows and no column twice, made from other entries, and how to refill it.
#pragma once

#include <botrys/sparse/ordering.hpp>
#include <botrys/sparse/validate.hpp>
#include <numeric>

namespace botrys::detail::sparse {

/// The steps that merge runs of entries in one place.
template <class M>
struct Merge {
  struct Flag {};
  struct FlagRow {};
  struct Compress {};

  Rows<M> a;
  Position<M>* runs;  ///< 1 for an entry that starts a run, and then how many runs start before it.
  Position<M>* starts = nullptr;
  OffsetOf<M>* offsets = nullptr;
  OrdinalOf<M>* indices = nullptr;

  KOKKOS_FUNCTION void operator()(Flag /*step*/, Index e) const {
    runs[e] = e == 0 || e == a.count || a.indices[e] != a.indices[e - 1];
  }
  KOKKOS_FUNCTION void operator()(FlagRow /*step*/, Index row) const { runs[a.begin(row)] = 1; }

  KOKKOS_FUNCTION void operator()(Compress /*step*/, Index i) const {
    if (i <= a.rows) offsets[i] = static_cast<OffsetOf<M>>(runs[a.begin(i)]);
    if (i > a.count || (i < a.count && runs[i + 1] == runs[i])) return;
    starts[runs[i]] = static_cast<Position<M>>(i);
    if (i < a.count) indices[runs[i]] = a.indices[i];
  }
};

/// One step of a functor that has several.
template <class Steps, class Step>
struct Tagged {
  Steps steps;

  KOKKOS_FUNCTION void operator()(Index i) const { steps(Step{}, i); }
};

template <class M>
struct CountRuns {
  using value_type = Index;

  Position<M>* runs;

  KOKKOS_FUNCTION void operator()(Index e, Index& before, bool final) const {
    const Position<M> own = runs[e];
    if (final) runs[e] = static_cast<Position<M>>(before);
    before += own;
  }
};

template <class M>
struct Gather {
  const ValueOf<M>* from;
  Index stride;
  const Position<M>*sources, *starts;
  ValueOf<M>* to;
  bool conjugated;

  KOKKOS_FUNCTION void operator()(Index e) const {
    Index k = starts == nullptr ? e : static_cast<Index>(starts[e]);
    ValueOf<M> sum = from[sources[k] * stride];
    while (starts != nullptr && ++k < static_cast<Index>(starts[e + 1]))
      sum += from[sources[k] * stride];
    to[e] = conjugated_if(conjugated, sum);
  }
};

/// M may be of any execution space that shares the memory of those that are used.
template <class M>
class Arrangement {
 public:
  Arrangement() = default;

  /// Finds the pattern, and waits for the instance.
  template <class Exec, class Source>
  Arrangement(const char* call, const Exec& exec, const Source& source) {
    Ordering<M> ordering = order_entries<M>(call, exec, source);
    const Rows<Owned<M, Exec>> sorted{
        source.rows, source.columns, source.count, ordering.offsets.data(), ordering.indices.data(),
        nullptr};
    if (!is_canonical(exec, sorted)) merge(exec, sorted, ordering);
    sources_ = ordering.sources;
    matrix_ = assemble<M>(source.rows, source.columns, ordering.offsets, ordering.indices,
                          allocate<ValueOf<M>, M>(exec, "values", ordering.indices.extent(0)));
  }

  const M& matrix() const { return matrix_; }

  /// From the values of the entries, `stride` apart.
  template <class Exec>
  const M& fill(const Exec& exec, const ValueOf<M>* values, Index stride, bool conjugated) const {
    for_each_index("botrys::sparse[gather]", exec, matrix_.values.extent(0),
                   Gather<M>{values, stride, sources_.data(), starts_.data(), matrix_.values.data(),
                             conjugated});
    return matrix_;
  }

 private:
  template <class Exec, class Sorted>
  void merge(const Exec& exec, const Rows<Sorted>& a, Ordering<M>& ordering) {
    using Steps = Merge<Sorted>;
    const auto take = [&]<class Step>(Step /*step*/, const Steps& steps, Index count) {
      for_each_index("botrys::sparse[merge]", exec, count, Tagged<Steps, Step>{steps});
    };
    const auto runs = allocate<Position<M>, M>(exec, "runs", a.count + 1);
    Steps steps{a, runs.data()};
    take(typename Steps::Flag{}, steps, a.count + 1);
    take(typename Steps::FlagRow{}, steps, a.rows);
    if constexpr (is_gpu<Exec>) {
      Kokkos::parallel_scan("botrys::sparse[merge]", Range<Exec>(exec, 0, a.count + 1),
                            CountRuns<M>{runs.data()});
    } else {
      std::exclusive_scan(runs.data(), runs.data() + a.count + 1, runs.data(), Position<M>{0});
    }
    const auto count = static_cast<Index>(read_element(exec, runs.data() + a.count));
    const Ordering<M> merged{allocate<OffsetOf<M>, M>(exec, "offsets", a.rows + 1),
                             allocate<OrdinalOf<M>, M>(exec, "indices", count), ordering.sources};
    starts_ = allocate<Position<M>, M>(exec, "starts", count + 1);
    steps = {a, runs.data(), starts_.data(), merged.offsets.data(), merged.indices.data()};
    take(typename Steps::Compress{}, steps, larger(a.rows, a.count) + 1);
    exec.fence();
    ordering = merged;
  }

  M matrix_;
  ArrayFor<Position<M>, M> sources_;
  ArrayFor<Position<M>, M> starts_;  ///< Of each entry's sources; empty if each has one.
};

/// op(A) with sorted rows and no column twice, for a routine that wants that. It is a copy only
/// where it must be.
template <class M>
class Canonical {
 public:
  template <class Exec, class Own>
  Canonical(const char* call, const Exec& exec, const Rows<Own>& a, Op op, bool any_order = false)
      : conjugated_(op == Op::adjoint),
        copies_(op != Op::none || !(any_order || is_canonical(exec, a))) {
    if (copies_)
      copy_ = op == Op::none ? Arrangement<M>(call, exec, EntriesOf<Own, false>{a})
                             : Arrangement<M>(call, exec, EntriesOf<Own, true>{a});
  }

  /// For a matrix with the pattern that this was made from.
  template <class Exec, class Own>
  Rows<Own> of(const Exec& exec, const Rows<Own>& a) const {
    return copies_ ? rows_of<Exec>(copy_.fill(exec, a.values, 1, conjugated_)) : a;
  }

  const M& copy() const { return copy_.matrix(); }

 private:
  bool conjugated_, copies_;
  Arrangement<M> copy_;
};

}  // namespace botrys::detail::sparse

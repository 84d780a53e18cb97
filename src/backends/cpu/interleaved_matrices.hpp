// The square matrices of a pack, in lanes and by columns, as the factorisations want them.
#pragma once

#include "backends/cpu/interleaved_loader.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class T>
class InterleavedMatrices {
 public:
  /// `columns` more than the matrix's own will be worked on with it.
  InterleavedMatrices(Arena& arena, const Coefficients<T>& source, int n, int columns,
                      Shape shape = {})
      : source_(source),
        n_(n),
        ld_(n <= tuning::cpu_fixed_solve<T> || n % 8 != 0 ? n
                                                          : n + 1),  // to spread over cache sets
        pack_size_(cpu::pack_size<T>(sizeof(T) * n * (n + columns), source.interleaved())),
        entries_(arena.take<Wide<T>>(groups() * n * ld_)),
        gammas_(arena.take<Wide<T>>(groups())),
        loader_(source.sparsity
                    ? InterleavedLoader<T>(arena, source.stored, source.sparsity, layout())
                    : InterleavedLoader<T>(arena, source.stored, n, n, layout(), shape)),
        gamma_loader_(arena, source.gamma, 1, 1, {1, 1, 1}) {}

  int ld() const { return ld_; }
  int pack_size() const { return pack_size_; }
  int groups() const { return pack_size_ / width<T>; }
  InterleavedLayout layout() const { return {1, ld_, n_ * ld_}; }
  Wide<T>* group(int g) const { return entries_ + g * n_ * ld_; }

  void prefetch(Prefetcher& prefetcher, Member first) const {
    loader_.prefetch(prefetcher, source_.stored[first].data, pack_size_);
  }

  void load(const Pack& pack) const {
    if (source_.sparsity) std::memset(entries_, 0, sizeof(Wide<T>) * pack.groups<T>() * n_ * ld_);
    loader_.load(source_.stored, pack, entries_);
    if (!source_.transforms()) return;
    if (source_.gamma.data != nullptr) gamma_loader_.load(source_.gamma, pack, gammas_);
    const Coefficients<T> source = source_;  // a copy that no store can change
    for (int g = 0; g < pack.groups<T>(); ++g) {
      const Wide<T> gamma = source.gamma.data != nullptr ? gammas_[g] : Wide<T>{};
      for (int j = 0; j < n_; ++j) {
        Wide<T>* column = group(g) + j * ld_;
        const Wide<T> diagonal = source.transform(column[j], gamma, true);
        for (int i = 0; i < n_; ++i) column[i] = source.transform(column[i], gamma, false);
        column[j] = diagonal;
      }
    }
  }

 private:
  Coefficients<T> source_;
  int n_, ld_, pack_size_;
  Wide<T>* entries_;
  Wide<T>* gammas_;
  InterleavedLoader<T> loader_, gamma_loader_;
};

}  // namespace botrys::detail::cpu

// Two arrays overlap if sum(stride * index) over the axes of both can equal the distance between
// them. That is a knapsack problem, but for nested strides its search hardly branches.
#include "runtime/overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace botrys::detail {
namespace {

/// Contributes stride * i, for an i in [0, last].
struct Term {
  Index stride, last;
};

/// The first and the last byte of an array.
struct Bounds {
  Index low, high;

  explicit Bounds(const Operand& array)
      : low(reinterpret_cast<std::intptr_t>(array.data)), high(low + array.element_bytes - 1) {
    for (std::size_t axis = 0; axis < array.extent.size(); ++axis) {
      const Index reach = array.stride[axis] * array.element_bytes * (array.extent[axis] - 1);
      (reach < 0 ? low : high) += reach;
    }
  }
};

class Search {
 public:
  Search(const Operand& a, const Operand& b) {
    add(a);
    add(b);
    std::sort(terms_.begin(), terms_.end(), [](Term x, Term y) { return x.stride > y.stride; });
  }

  /// Whether the terms from `first` on can sum to the target. A search that runs too long says yes.
  bool reaches(Index target, std::size_t first = 0) {  // NOLINT(misc-no-recursion): ten deep
    if (first == terms_.size()) return target == 0;
    Index rest = 0;
    Index divisor = terms_[first].stride;
    for (std::size_t i = first + 1; i < terms_.size(); ++i) {
      rest += terms_[i].stride * terms_[i].last;
      if (terms_[i].stride > 1) divisor = std::gcd(divisor, terms_[i].stride);
    }
    if (target % divisor > terms_.back().last) return false;  // the last term has stride 1
    const auto [stride, last] = terms_[first];
    for (Index i = std::min(last, target / stride); i >= 0 && target - i * stride <= rest; --i) {
      if (--steps_left_ < 0 || reaches(target - i * stride, first + 1)) return true;
    }
    return false;
  }

 private:
  void add(const Operand& array) {
    add(Term{1, array.element_bytes - 1});
    for (std::size_t axis = 0; axis < array.extent.size(); ++axis) {
      add(Term{std::abs(array.stride[axis]) * array.element_bytes, array.extent[axis] - 1});
    }
  }

  void add(Term term) {
    if (term.stride == 0) return;
    const auto same = std::find_if(terms_.begin(), terms_.end(),
                                   [&](Term other) { return other.stride == term.stride; });
    if (same == terms_.end()) {
      terms_.push_back(term);
    } else {
      same->last += term.last;
    }
  }

  std::vector<Term> terms_;
  Index steps_left_ = 10'000'000;
};

/// Whether each axis steps over all that those with smaller strides reach, as is usual.
bool is_nested(const Operand& array) {
  for (std::size_t axis = 0; axis < array.extent.size(); ++axis) {
    if (array.extent[axis] == 1) continue;
    const Index step = std::abs(array.stride[axis]);
    Index reach = 0;
    for (std::size_t other = 0; other < array.extent.size(); ++other) {
      const Index stride = std::abs(array.stride[other]);
      if (other != axis && stride <= step) reach += stride * (array.extent[other] - 1);
    }
    if (reach >= step) return false;
  }
  return true;
}

}  // namespace

bool overlap(const Operand& a, const Operand& b) {
  if (a.empty() || b.empty()) return false;
  const Bounds first(a), second(b);
  if (first.high < second.low || second.high < first.low) return false;
  return Search(a, b).reaches(second.high - first.low);  // counting up in a and down in b
}

bool overlaps_itself(const Operand& array) {
  if (array.empty() || is_nested(array)) return false;
  // Two equal elements differ first along some axis; shifted, one of them has index 0 there.
  Operand head = array;
  for (std::size_t axis = 0; axis < array.extent.size(); ++axis) {
    if (array.extent[axis] == 1) continue;
    Operand tail = head;
    head.extent[axis] = 1;
    tail.extent[axis] -= 1;
    tail.data = static_cast<char*>(tail.data) + array.stride[axis] * array.element_bytes;
    if (overlap(head, tail)) return true;
  }
  return false;
}

}  // namespace botrys::detail

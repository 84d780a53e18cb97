// Matrix products by register tiles, for matrices stored by rows.
#pragma once

#include "cpu/prefetcher.hpp"
#include "cpu/simd.hpp"

namespace botrys::detail::cpu {

/// c = a b for n x n matrices with one in each lane.
template <class T>
void multiply_lanes(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, int n, Prefetcher& prefetcher);

/// c = a b for one n x n matrix, each row of which fills `pitch` vectors.
template <class T>
void multiply_rows(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, int n, int pitch,
                   Prefetcher& prefetcher);

}  // namespace botrys::detail::cpu

// SIMD vectors of the hardware's width, as compiler vector extensions. Wider ones would be split
// into scalars. The few operations that those extensions lack have an x86 form and a plain one.
#pragma once

#include <botrys/detail/core/scalars.hpp>
#include <cstring>
#include <utility>

#ifdef __AVX__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace botrys::detail::cpu {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64, vector_registers = 32;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32, vector_registers = 16;
#elif defined(__aarch64__)
inline constexpr int vector_bytes = 16, vector_registers = 32;
#else
inline constexpr int vector_bytes = 16, vector_registers = 16;
#endif

using Floats = float __attribute__((vector_size(vector_bytes)));
using Doubles = double __attribute__((vector_size(vector_bytes)));

template <class V>
concept RealVector = std::is_same_v<V, Floats> || std::is_same_v<V, Doubles>;
template <class M>
concept MaskVector = std::is_same_v<M, MaskOf<Floats>> || std::is_same_v<M, MaskOf<Doubles>>;

/// The vector of the reals that T is made of.
template <class T>
using Vector = std::conditional_t<std::is_same_v<RealOf<T>, float>, Floats, Doubles>;

/// How many T are handled at once.
template <class T>
inline constexpr int width = vector_bytes / sizeof(RealOf<T>);

/// width<T> values of T; for a complex T, a vector of real parts and one of imaginary parts.
template <class T>
using Wide = WithReal<T, Vector<T>>;

template <class V>
inline constexpr int lanes_of = sizeof(V) / sizeof(V{}[0]);

/// (0, 1, 2, ...)
template <MaskVector M>
BOTRYS_INLINE M lane_numbers() {
  return []<int... L>(std::integer_sequence<int, L...>) { return M{L...}; }
  (std::make_integer_sequence<int, lanes_of<M>>());
}

/// Bit l is set if lane l of the mask is.
template <MaskVector M>
BOTRYS_INLINE unsigned lane_bits(M mask) {
  [[maybe_unused]] constexpr bool single = sizeof(mask[0]) == 4;
#if defined(__AVX512F__)
  const auto bits = reinterpret_cast<__m512i>(mask);
  return single ? _mm512_test_epi32_mask(bits, bits) : _mm512_test_epi64_mask(bits, bits);
#elif defined(__AVX__)
  return single ? _mm256_movemask_ps(reinterpret_cast<__m256>(mask))
                : _mm256_movemask_pd(reinterpret_cast<__m256d>(mask));
#else
  unsigned bits = 0;
  for (int l = 0; l < lanes_of<M>; ++l) bits |= (mask[l] & 1) << l;
  return bits;
#endif
}

template <class E>
BOTRYS_INLINE Vector<E> load(const E* from) {
  Vector<E> v;
  std::memcpy(&v, from, sizeof v);
  return v;
}

template <class E>
BOTRYS_INLINE void store(E* to, Vector<E> v) {
  using Unaligned [[gnu::aligned(sizeof(E))]] = Vector<E>;  // unlike memcpy, aliases only E
  *reinterpret_cast<Unaligned*>(to) = v;
}

/// Reads the lanes whose bits are set, and no other memory. The other lanes are 0.
template <class E>
BOTRYS_INLINE Vector<E> load_lanes(const E* from, unsigned bits) {
#if defined(__AVX512F__)
  if constexpr (sizeof(E) == 4) {
    return _mm512_maskz_loadu_ps(bits, from);
  } else {
    return _mm512_maskz_loadu_pd(bits, from);
  }
#elif defined(__AVX__)
  using Mask = MaskOf<Vector<E>>;
  const Mask own = (Mask{} + 1) << lane_numbers<Mask>();
  const auto mask = reinterpret_cast<__m256i>((own & static_cast<int>(bits)) == own);
  if constexpr (sizeof(E) == 4) {
    return _mm256_maskload_ps(from, mask);
  } else {
    return _mm256_maskload_pd(from, mask);
  }
#else
  Vector<E> v{};
  BOTRYS_UNROLL for (int l = 0; l < width<E>; ++l) v[l] = (bits >> l & 1) != 0 ? from[l] : 0;
  return v;
#endif
}

/// Reads `count` lanes, from 0 to all.
template <class E>
BOTRYS_INLINE Vector<E> load_first(const E* from, int count) {
  return load_lanes(from, (1U << count) - 1);
}

template <class E>
BOTRYS_INLINE void store_first(E* to, Vector<E> v, int count) {
#if defined(__AVX512F__)
  if constexpr (sizeof(E) == 4) {
    _mm512_mask_storeu_ps(to, (1U << count) - 1, v);
  } else {
    _mm512_mask_storeu_pd(to, (1U << count) - 1, v);
  }
#else
  if (count == width<E>) return store(to, v);
  BOTRYS_UNROLL for (int l = 0; l < width<E>; ++l) {
    if (l < count) to[l] = v[l];
  }
#endif
}

/// Lane l of the result is lane From(l) of the concatenation of a and b.
template <auto From, RealVector V>
BOTRYS_INLINE V shuffle(V a, V b) {
  return [&]<int... L>(std::integer_sequence<int, L...>) BOTRYS_INLINED {
    return __builtin_shufflevector(a, b, From(L)...);
  }
  (std::make_integer_sequence<int, lanes_of<V>>());
}

/// Transposes the square that has one vector in each row, by exchanging ever larger blocks.
template <int Block = 1, RealVector V>
BOTRYS_INLINE void transpose(V* rows) {
  constexpr int w = lanes_of<V>;
  if constexpr (Block < w) {
    BOTRYS_UNROLL for (int i = 0; i < w; ++i) {
      if ((i & Block) != 0) continue;
      const V upper = rows[i], lower = rows[i + Block];
      rows[i] = shuffle<[](int l) { return (l & Block) != 0 ? w + l - Block : l; }>(upper, lower);
      rows[i + Block] =
          shuffle<[](int l) { return (l & Block) != 0 ? w + l : l + Block; }>(upper, lower);
    }
    transpose<2 * Block>(rows);
  }
}

template <RealVector V>
BOTRYS_INLINE void transpose(Complex<V>* rows) {
  V re[lanes_of<V>], im[lanes_of<V>];
  BOTRYS_UNROLL for (int i = 0; i < lanes_of<V>; ++i) {
    re[i] = rows[i].re;
    im[i] = rows[i].im;
  }
  transpose(re);
  transpose(im);
  BOTRYS_UNROLL for (int i = 0; i < lanes_of<V>; ++i) rows[i] = {re[i], im[i]};
}

/// Combines all lanes, in a fixed order.
template <int Step = 1, RealVector V, class Combine>
BOTRYS_INLINE auto across_lanes(V v, Combine combine) {
  if constexpr (Step < lanes_of<V>) {
    return across_lanes<2 * Step>(combine(v, shuffle<[](int l) { return l ^ Step; }>(v, v)),
                                  combine);
  } else {
    return v[0];
  }
}

/// The reals of the first `count` entries, a bit for each.
template <class T>
BOTRYS_INLINE constexpr unsigned first_entries(int count) {
  return static_cast<unsigned>((std::uint64_t{1} << count * parts<T>)-1);
}

/// Reads some of width<T> consecutive T, one into each lane. The other lanes are 0.
template <class T>
BOTRYS_INLINE Wide<T> load_entries(const T* from, unsigned entries) {
  const auto* reals = reinterpret_cast<const RealOf<T>*>(from);
  if constexpr (is_complex<T>) {
    const auto a = load_lanes(reals, entries),
               b = load_lanes(reals + width<T>, entries >> width<T>);
    return {shuffle<[](int l) { return 2 * l; }>(a, b),
            shuffle<[](int l) { return 2 * l + 1; }>(a, b)};
  } else {
    return __builtin_constant_p(entries) && entries == first_entries<T>(width<T>)
               ? load(reals)
               : load_lanes(reals, entries);
  }
}

/// Reads the first `count`, from 0 to width<T>.
template <class T>
BOTRYS_INLINE Wide<T> load_wide(const T* from, int count) {
  return load_entries(from, first_entries<T>(count));
}

template <class T>
BOTRYS_INLINE void store_wide(T* to, Wide<T> v, int count) {
  constexpr int w = width<T>;
  auto* reals = reinterpret_cast<RealOf<T>*>(to);
  if constexpr (is_complex<T>) {
    const int low = 2 * count < w ? 2 * count : w;
    store_first(reals, shuffle<[](int l) { return l / 2 + l % 2 * w; }>(v.re, v.im), low);
    store_first(reals + low, shuffle<[](int l) { return (w + l) / 2 + l % 2 * w; }>(v.re, v.im),
                2 * count - low);
  } else {
    count == w ? store(reals, v) : store_first(reals, v, count);
  }
}

template <class W>
BOTRYS_INLINE auto lane(const W& wide, int l) {
  return by_parts([l](const RealOf<W>& part) BOTRYS_INLINED { return part[l]; }, wide);
}

template <class T>
BOTRYS_INLINE void set_lane(Wide<T>& wide, int l, T value) {
  if constexpr (is_complex<T>) {
    wide.re[l] = value.re;
    wide.im[l] = value.im;
  } else {
    wide[l] = value;
  }
}

}  // namespace botrys::detail::cpu

namespace botrys::detail {

template <cpu::MaskVector M>
struct Lanes<M> {
  static BOTRYS_INLINE unsigned bits(M mask) { return cpu::lane_bits(mask); }
};

template <cpu::RealVector V>
struct Lanes<V> {
  using Element = std::conditional_t<std::is_same_v<V, cpu::Floats>, float, double>;
  using Bits = MaskOf<V>;
  using Int = Bits;

  static BOTRYS_INLINE Bits to_bits(V x) { return reinterpret_cast<Bits>(x); }
  static BOTRYS_INLINE V from_bits(Bits x) { return reinterpret_cast<V>(x); }
  static BOTRYS_INLINE V abs(V x) { return from_bits(to_bits(x) & ~to_bits(-V{})); }

  static BOTRYS_INLINE V fma(V a, V b, V c) {
#if defined(__AVX512F__)
    if constexpr (sizeof(Element) == 4) {
      return _mm512_fmadd_ps(a, b, c);
    } else {
      return _mm512_fmadd_pd(a, b, c);
    }
#elif defined(__FMA__)
    if constexpr (sizeof(Element) == 4) {
      return _mm256_fmadd_ps(a, b, c);
    } else {
      return _mm256_fmadd_pd(a, b, c);
    }
#elif defined(__aarch64__)
    if constexpr (sizeof(Element) == 4) {
      return vfmaq_f32(c, a, b);
    } else {
      return vfmaq_f64(c, a, b);
    }
#elif defined(__FP_FAST_FMA)
    // Left to itself, the compiler might fuse another product than it does for a scalar.
    for (int l = 0; l < cpu::lanes_of<V>; ++l) c[l] = std::fma(a[l], b[l], c[l]);
    return c;
#else
    return a * b + c;
#endif
  }

  static BOTRYS_INLINE V sqrt(V x) {
    for (int l = 0; l < cpu::lanes_of<V>; ++l)
      x[l] = std::sqrt(x[l]);  // one instruction, without errno
    return x;
  }

  template <class F, class... Vs>
  [[gnu::noinline]] static V map(F f, Vs... arguments) {
    V result{};
    for (int l = 0; l < cpu::lanes_of<V>; ++l) result[l] = f(arguments[l]...);
    return result;
  }
};

}  // namespace botrys::detail

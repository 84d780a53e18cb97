// The arrays of one call from Python, as the C calls take them. They come by DLPack, and their
// batch axes broadcast as NumPy's do. There may be any number of those.
#pragma once

#include <botrys.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace botrys::python {

namespace nb = nanobind;

inline constexpr std::size_t most_arrays = 6;

struct Array {
  nb::ndarray<nb::ro> held;
  std::size_t own_axes = 0;  ///< The last ones, which are not the batch's.

  std::size_t batch_axes() const { return held.ndim() - own_axes; }

  /// Along an axis of the batch, counted back from its last.
  int64_t extent(std::size_t back) const {
    return back < batch_axes() ? static_cast<int64_t>(held.shape(batch_axes() - 1 - back)) : 1;
  }
  int64_t stride(std::size_t back) const {
    return extent(back) == 1 ? 0 : held.stride(batch_axes() - 1 - back);
  }

  /// As botrys.h numbers types, or 0.
  int type() const {
    using Code = nb::dlpack::dtype_code;
    const auto by_bits = [type = held.dtype()](Code code, int bits, int first) {
      return type.code != static_cast<int>(code) ? 0
             : type.bits == bits                 ? first
             : type.bits == 2 * bits             ? first + 1
                                                 : 0;
    };
    return by_bits(Code::Float, 32, BOTRYS_FLOAT) +
           by_bits(Code::Complex, 64, BOTRYS_COMPLEX_FLOAT) + by_bits(Code::Int, 32, BOTRYS_INT32);
  }

  bool on_host() const {
    using namespace nb::device;
    const int memory = held.device_type();
    return memory == cpu::value || memory == cuda_host::value || memory == rocm_host::value;
  }

  bool is_within_reach() const {
    using namespace nb::device;
    const int memory = held.device_type();
    return on_host() || (BOTRYS_CUDA && (memory == cuda::value || memory == cuda_managed::value)) ||
           (BOTRYS_HIP && memory == rocm::value);
  }
};

/// Joins batch axes where all strides allow. The C calls take two, and any more are looped over.
class Batch {
 public:
  /// `extents` are those of the batch, from its last axis back.
  Batch(std::span<const Array> arrays, std::span<const int64_t> extents) : arrays_(arrays) {
    for (std::size_t back = 0; back < extents.size(); ++back) add_axis(extents[back], back);
    std::ranges::reverse(axes_);
    looped_ = axes_.size() - std::min<std::size_t>(axes_.size(), 2);
  }

  bool takes_one_call() const { return looped_ == 0; }

  /// Calls f(arrays for C) until it returns other than BOTRYS_OK, and returns that.
  template <class F>
  int each(F f) const {
    int64_t turns = 1;
    for (std::size_t i = 0; i < looped_; ++i) turns *= axes_[i].extent;
    for (int64_t turn = 0; turn < turns; ++turn) {
      std::array<botrys_array, most_arrays> described;
      for (std::size_t k = 0; k < arrays_.size(); ++k) described[k] = describe(k, turn);
      if (const int code = f(described.data())) return code;
    }
    return BOTRYS_OK;
  }

 private:
  struct Axis {
    int64_t extent;
    std::array<int64_t, most_arrays> strides;
  };

  void add_axis(int64_t extent, std::size_t back) {
    if (extent == 1) return;
    Axis axis{extent, {}};
    for (std::size_t k = 0; k < arrays_.size(); ++k) axis.strides[k] = arrays_[k].stride(back);
    const auto continues = [&](int64_t outer, int64_t inner) {
      return outer == inner * axes_.back().extent;
    };
    if (!axes_.empty() && std::ranges::equal(axis.strides, axes_.back().strides, continues)) {
      axes_.back().extent *= extent;
    } else {
      axes_.push_back(axis);
    }
  }

  botrys_array describe(std::size_t k, int64_t turn) const {
    const Array& array = arrays_[k];
    const auto& held = array.held;
    int64_t offset = 0;
    for (const Axis& axis : std::span(axes_).first(looped_)) {
      offset += turn % axis.extent * axis.strides[k];
      turn /= axis.extent;
    }
    botrys_array described =
        botrys_number(array.type(), static_cast<const char*>(held.data()) +
                                        offset * static_cast<int64_t>(held.itemsize()));
    if (array.on_host()) described.flags = BOTRYS_ON_HOST;
    if (held.ndim() == 0 && array.on_host()) return described;
    const auto append = [&](int64_t extent, int64_t stride) {
      described.extents[described.rank] = extent;
      described.strides[described.rank++] = stride;
    };
    for (const Axis& axis : std::span(axes_).subspan(looped_)) append(axis.extent, axis.strides[k]);
    for (std::size_t i = array.batch_axes(); i < held.ndim(); ++i)
      append(static_cast<int64_t>(held.shape(i)), held.stride(i));
    return described;
  }

  std::span<const Array> arrays_;
  std::vector<Axis> axes_;
  std::size_t looped_ = 0;
};

}  // namespace botrys::python

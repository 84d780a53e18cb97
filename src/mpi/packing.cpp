#include "mpi/packing.hpp"

#include <cstring>

namespace botrys::detail::mpi {

template <bool Packs, class Word>
struct CopyWords {
  Sequence sequence;
  std::byte* data;
  Index first;
  Word* buffer;

  KOKKOS_FUNCTION void operator()(Index i) const {
    Word& word = *reinterpret_cast<Word*>(data + sequence.locate(first + i * Index{sizeof(Word)}));
    Packs ? buffer[i] = word : word = buffer[i];
  }
};

Sequence::Sequence(const Array& array, const Order& order)
    : extent_{array.element_bytes},
      data_(static_cast<std::byte*>(array.data)),
      bytes_(array.bytes()),
      on_device_(array.on_device) {
  for (const int axis : order) {
    const Index stride = array.stride[axis] * array.element_bytes;
    if (array.extent[axis] == 1 || stride == extent_[axes_ - 1] * stride_[axes_ - 1]) {
      extent_[axes_ - 1] *= array.extent[axis];
    } else {
      extent_[axes_] = array.extent[axis];
      stride_[axes_++] = stride;
    }
  }
}

/// `Bytes` is the length of a run where the compiler should know it, and else 0.
template <bool Packs, int Bytes>
void Sequence::copy_on_host(Index first, Index count, std::byte* buffer) const {
  const Index run = Bytes != 0 ? Bytes : extent_[0], line = run * (axes_ > 1 ? extent_[1] : 1),
              step = stride_[1];
  const auto move = [&](std::byte* place, Index bytes) BOTRYS_INLINED {
    Packs ? std::memcpy(buffer, place, bytes) : std::memcpy(place, buffer, bytes);
    buffer += bytes;
  };
  for (Index position = first, end = first + count; position < end;) {
    std::byte* place = data_ + locate(position);
    const Index runs =
        position % run != 0 ? 0 : smaller(line - position % line, end - position) / run;
    for (Index i = 0; i < runs; ++i) move(place + i * step, run);
    const Index part = runs > 0 ? 0 : smaller(run - position % run, end - position);
    move(place, part);
    position += runs * run + part;
  }
}

template <bool Packs>
void Sequence::copy(const GpuSpace& gpu, Index first, Index count, std::byte* buffer) const {
  if (!on_device_) {
    if (extent_[0] == 4) return copy_on_host<Packs, 4>(first, count, buffer);
    if (extent_[0] == 8) return copy_on_host<Packs, 8>(first, count, buffer);
    return copy_on_host<Packs, 0>(first, count, buffer);
  }
  Index alignment = reinterpret_cast<std::intptr_t>(data_) | extent_[0];
  for (int axis = 1; axis < axes_; ++axis) alignment |= stride_[axis];
  const auto by = [&]<class Word>(Word /*type*/) {
    Kokkos::parallel_for(
        "botrys::mpi[pack]", Range<GpuSpace>(gpu, 0, count / Index{sizeof(Word)}),
        CopyWords<Packs, Word>{*this, data_, first, reinterpret_cast<Word*>(buffer)});
  };
  alignment % 8 == 0   ? by(std::uint64_t{})
  : alignment % 4 == 0 ? by(std::uint32_t{})
                       : by(std::uint8_t{});
  gpu.fence();
}

void Sequence::pack(const GpuSpace& gpu, Index first, Index count, std::byte* buffer) const {
  copy<true>(gpu, first, count, buffer);
}

void Sequence::unpack(const GpuSpace& gpu, Index first, Index count,
                      const std::byte* buffer) const {
  copy<false>(gpu, first, count, const_cast<std::byte*>(buffer));
}

}  // namespace botrys::detail::mpi

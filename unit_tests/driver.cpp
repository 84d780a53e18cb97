#include "driver.hpp"

#include <botrys/botrys.hpp>
#include <cstring>

namespace test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

/// A batch on the device, in a buffer that ends where the batch does.
template <class T>
class DeviceBatch {
 public:
  DeviceBatch(Layout layout, std::size_t count, int rows, int columns)
      : layout_(support::strides<Kokkos::LayoutStride>(layout, count, rows, columns)) {
    const bool empty = count == 0 || rows == 0 || columns == 0;
    const std::size_t size = empty ? 0 : index(count - 1, rows - 1, columns - 1) + 1;
    buffer_ = Kokkos::View<T*>("batch", size);
    expected_.assign(size, T(untouched));
    upload();
  }

  DeviceBatch(Layout layout, const Matrices& matrices)
      : DeviceBatch(layout, matrices.size(), matrices[0].rows, matrices[0].columns) {
    each([&](std::size_t m, int i, int j) {
      expected_[index(m, i, j)] = support::from_exact<T>(matrices[m](i, j));
    });
    upload();
  }

  auto view() const { return Kokkos::View<T***, Kokkos::LayoutStride>(buffer_.data(), layout_); }

  /// Takes the matrices' entries to be expected from now on, but not the gaps between them.
  Matrices read() {
    const auto now = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, buffer_);
    Matrices matrices(layout_.dimension[0], Dense(extent(1), extent(2)));
    each([&](std::size_t m, int i, int j) {
      expected_[index(m, i, j)] = now(index(m, i, j));
      matrices[m](i, j) = support::to_exact(now(index(m, i, j)));
    });
    return matrices;
  }

  bool as_expected() const {
    const auto now = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, buffer_);
    return expected_.empty() ||
           std::memcmp(now.data(), expected_.data(), expected_.size() * sizeof(T)) == 0;
  }

 private:
  int extent(int axis) const { return static_cast<int>(layout_.dimension[axis]); }

  std::size_t index(std::size_t m, std::size_t i, std::size_t j) const {
    return m * layout_.stride[0] + i * layout_.stride[1] + j * layout_.stride[2];
  }

  template <class F>
  void each(F f) const {
    for (std::size_t m = 0; m < layout_.dimension[0]; ++m) {
      for (int i = 0; i < extent(1); ++i) {
        for (int j = 0; j < extent(2); ++j) f(m, i, j);
      }
    }
  }

  void upload() {
    Kokkos::deep_copy(buffer_,
                      Kokkos::View<T*, Kokkos::HostSpace>(expected_.data(), expected_.size()));
  }

  Kokkos::LayoutStride layout_;
  Kokkos::View<T*> buffer_;
  std::vector<T> expected_;
};

/// Calls call(input, output, [info]), where the output is shaped like the input.
template <class T, class Call>
Outcome run(const Matrices& matrices, std::size_t count, const How& how, Call call) {
  DeviceBatch<T> input(how.layout, matrices);
  DeviceBatch<T> separate(how.output_layout.value_or(how.layout), count, matrices[0].rows,
                          matrices[0].columns);
  DeviceBatch<T>& output = how.in_place ? input : separate;
  const Kokkos::View<int*> info("info", count);
  Kokkos::deep_copy(info, untouched);
  if (how.with_info) {
    call(input.view(), output.view(), info);
  } else {
    call(input.view(), output.view());
  }
  const auto codes = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, info);
  Outcome outcome{output.read(), Statuses(codes.data(), codes.data() + count)};
  EXPECT_TRUE(input.as_expected()) << "an input was changed";
  EXPECT_TRUE(output.as_expected()) << "a gap in the output was written";
  return outcome;
}

template <class F>
Outcome with_scalar(Variant variant, F f) {
  if (variant.complex)
    return variant.single ? f(Kokkos::complex<float>{}) : f(Kokkos::complex<double>{});
  return variant.single ? f(float{}) : f(double{});
}

botrys::Path path(Variant variant) {
  return variant.team ? botrys::Path::team : botrys::Path::automatic;
}

botrys::Subset subset(const How& how) {
  if (!how.only) return {};
  const Kokkos::View<std::int64_t*> indices("only", how.only->size());
  Kokkos::deep_copy(indices, Kokkos::View<const std::int64_t*, Kokkos::HostSpace>(how.only->data(),
                                                                                  indices.size()));
  return indices;
}

}  // namespace

Outcome solve(Variant variant, const Matrices& a, const Matrices& b, const How& how) {
  const botrys::Op ops[] = {botrys::Op::none, botrys::Op::transpose, botrys::Op::adjoint};
  const botrys::SolveOptions options{ops[static_cast<int>(how.op)], subset(how), path(variant)};
  return with_scalar(variant, [&]<class T>(T) {
    const DeviceBatch<T> matrices(how.layout, a);
    Outcome outcome = run<T>(
        b, std::max({a.size(), b.size(), how.count}), how,
        [&](const auto&... views) { botrys::solve(Exec{}, matrices.view(), views..., options); });
    EXPECT_TRUE(matrices.as_expected()) << "A was changed";
    return outcome;
  });
}

Outcome expm(Variant variant, const Matrices& a, const How& how) {
  const botrys::ExpmOptions options{subset(how), path(variant)};
  return with_scalar(variant, [&]<class T>(T) {
    return run<T>(a, std::max(a.size(), how.count), how,
                  [&](const auto&... views) { botrys::expm(Exec{}, views..., options); });
  });
}

}  // namespace test

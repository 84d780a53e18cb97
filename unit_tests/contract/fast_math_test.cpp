// The statuses of the calls inside a kernel, in a file that is compiled with -ffast-math.
#include <gtest/gtest.h>

#include <botrys/in_kernel.hpp>
#include <cstdlib>

namespace {

namespace serial = botrys::serial;
using namespace botrys::status;

template <class Shape>
using Local =
    Kokkos::View<Shape, Kokkos::LayoutRight, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

/// diag(1, x, 1). The compiler must not see x.
template <class T>
struct Diagonal {
  T entries[9]{1, 0, 0, 0, 0, 0, 0, 0, 1}, side[3]{1, 1, 1}, work[200]{};
  Local<T[3][3]> fixed{entries};
  Local<T**> sized{entries, 3, 3};
  Local<T[3]> b{side};
  Local<T*> room{work, 200};

  explicit Diagonal(const char* x) { entries[4] = static_cast<T>(std::strtod(x, nullptr)); }
};

template <class T>
class FastMath : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(FastMath, Reals, );

TYPED_TEST(FastMath, StatusesHold) {
  for (const auto& [x, expected] :
       {std::pair{"2", success}, {"0", 2}, {"nan", not_finite}, {"inf", not_finite}}) {
    const auto status = [x = x](auto call) {
      Diagonal<TypeParam> a(x);
      return call(a);
    };
    SCOPED_TRACE(x);
    EXPECT_EQ(status([](auto& a) { return serial::inverse(a.fixed); }), expected);
    EXPECT_EQ(status([](auto& a) { return serial::inverse(a.sized, a.room); }), expected);
    EXPECT_EQ(status([](auto& a) { return serial::solve(a.fixed, a.b); }), expected);
    EXPECT_EQ(status([](auto& a) { return serial::solve(a.sized, a.b); }), expected);
    EXPECT_EQ(status([](auto& a) { return serial::triangular_solve(a.fixed, a.b); }), expected);
    EXPECT_EQ(status([](auto& a) { return serial::cholesky_factor(a.fixed); }), expected);
    EXPECT_EQ(status([](auto& a) { return serial::expm(a.fixed); }), std::min(expected, success));
    EXPECT_EQ(status([](auto& a) { return serial::expm(a.sized, a.room); }),
              std::min(expected, success));
  }
  EXPECT_EQ(serial::expm(Diagonal<TypeParam>("1000").fixed), overflow);
}

}  // namespace

// Ragged batches and arrays of pointers. Each member must get the bits that the ordinary call gives
// it, whose own tests compare it with independent answers.
#include "driver.hpp"
#include "views.hpp"

namespace test {
namespace {

namespace ragged = botrys::ragged;
using botrys::Op;
using ragged::Order;

template <class T>
class Ragged : public testing::Test {
 protected:
  using Packed = View<T*>;
  using Sides = View<T**, Kokkos::LayoutLeft>;

  Ragged() {
    std::mt19937 generator(5);
    for (int m = 0; m < 120; ++m)
      list.push_back(static_cast<int>(generator() % (m % 4 == 0 ? 37 : 6)));
    list.insert(list.begin() + 9, {100, 0, 54, 260});
  }

  /// Calls f(matrix, vectors, m), where those two give member m of a packed View as a batch of one.
  template <class F>
  void each_member(Order order, F f) const {
    std::size_t entry = 0, row = 0;
    for (std::size_t m = 0; m < list.size(); entry += list[m] * list[m], row += list[m++]) {
      const int n = list[m];
      const Layout layout = order == Order::row_major ? Layout::rows : Layout::columns;
      const auto matrix = [&](const Packed& all) {
        return View<T***, Kokkos::LayoutStride>(
            all.data() + entry, support::strides<Kokkos::LayoutStride>(layout, 1, n, n));
      };
      const auto vectors = [&]<class V>(const V& all) {
        using Value = typename V::value_type;
        if constexpr (V::rank == 1) {
          return View<Value**, Kokkos::LayoutRight>(all.data() + row, 1, n);
        } else {
          return View<Value***, Kokkos::LayoutStride>(
              all.data() + row, Kokkos::LayoutStride(1, 1, n, 1, all.extent(1), all.stride(1)));
        }
      };
      f(matrix, vectors, m);
    }
  }

  template <class V>
  static bool same(const V& one, const V& other) {
    const auto a = elements(one), b = elements(other);
    return std::memcmp(a.data(), b.data(), a.size() * sizeof(a[0])) == 0;
  }

  const Exec exec{};
  const botrys::Path own = botrys::Path::own;
  std::vector<int> list;
};

using Scalars = testing::Types<double, Kokkos::complex<float>>;
TYPED_TEST_SUITE(Ragged, Scalars);

TYPED_TEST(Ragged, EachMemberGetsItsOwnResult) {
  using Packed = typename TestFixture::Packed;
  using Sides = typename TestFixture::Sides;
  const auto& exec = this->exec;
  const auto path = this->own;
  for (const Order order : {Order::column_major, Order::row_major}) {
    const ragged::Sizes sizes(exec, on_device(this->list), order);
    const auto entries = sizes.matrix_entries(), rows = sizes.vector_entries();
    const auto a = filled<Packed>(entries), b = filled<Packed>(rows);
    const auto many = filled<Sides>(rows, 3);
    Kokkos::deep_copy(Kokkos::subview(a, std::pair(0, 200)), 0);  // some are singular
    struct Results {
      Packed x, y, inverse, exponential, lu;
      Sides z;
      View<int*> pivots, info;
    };
    const auto make = [&] {
      Results r{Packed("x", rows),          filled<Packed>(rows),
                Packed("inverse", entries), Packed("exp", entries),
                Packed("lu", entries),      Sides("z", rows, 3),
                View<int*>("pivots", rows), View<int*>("info", sizes.count())};
      Kokkos::deep_copy(r.lu, a);
      Kokkos::deep_copy(r.info, untouched);
      return r;
    };
    const Results ours = make(), exact = make();
    ragged::solve(exec, sizes, a, b, ours.x, ours.info, {.op = Op::adjoint, .path = path});
    ragged::gemm(exec, sizes, 2, a, b, -1, ours.y, {.op = Op::transpose, .path = path});
    ragged::inverse(exec, sizes, a, ours.inverse, {}, {.path = path});
    ragged::expm(exec, sizes, a, ours.exponential, {}, {.path = path});
    ragged::lu_factor(exec, sizes, ours.lu, ours.pivots, {}, {.path = path});
    ragged::lu_solve(exec, sizes, ours.lu, ours.pivots, many, ours.z, {}, {.path = path});
    this->each_member(order, [&](auto matrix, auto vectors, std::size_t m) {
      botrys::solve(exec, matrix(a), vectors(b), vectors(exact.x),
                    Kokkos::subview(exact.info, std::pair(m, m + 1)),
                    {.op = Op::adjoint, .path = path});
      botrys::gemm(exec, 2, matrix(a), vectors(b), -1, vectors(exact.y),
                   {.op_a = Op::transpose, .path = path});
      botrys::inverse(exec, matrix(a), matrix(exact.inverse), {.path = path});
      botrys::expm(exec, matrix(a), matrix(exact.exponential), {.path = path});
      botrys::lu_factor(exec, matrix(exact.lu), vectors(exact.pivots), {.path = path});
      botrys::lu_solve(exec, matrix(exact.lu), vectors(exact.pivots), vectors(many),
                       vectors(exact.z), {.path = path});
    });
    EXPECT_GT(botrys::summarize(exec, exact.info).failed, 0);
    EXPECT_EQ(elements(ours.info), elements(exact.info));
    EXPECT_EQ(elements(ours.pivots), elements(exact.pivots));
    for (const auto result :
         {&Results::x, &Results::y, &Results::inverse, &Results::exponential, &Results::lu})
      EXPECT_TRUE(this->same(ours.*result, exact.*result));
    EXPECT_TRUE(this->same(ours.z, exact.z));
  }
}

/// The addresses of `count` members that are `stride` apart, from the last to the first.
template <class T>
View<std::intptr_t*> addresses(T* first, int count, int stride) {
  std::vector<std::intptr_t> list(count);
  for (int m = 0; m < count; ++m)
    list[m] = reinterpret_cast<std::intptr_t>(first + (count - 1 - m) * stride);
  return on_device(list);
}

template <class T>
ragged::Pointers<T> pointers(const View<std::intptr_t*>& list, int leading_dimension = 0,
                             int columns = 1) {
  return {reinterpret_cast<T* const*>(list.data()), static_cast<std::int64_t>(list.size()),
          leading_dimension, columns};
}

TEST(Pointers, SolveWithLeadingDimensions) {
  const Exec exec{};
  for (const int n : {3, 20, 40, 270}) {
    const int count = n < 100 ? 37 : 2, ld = n + 2;
    const auto a = filled<View<double***, Kokkos::LayoutRight>>(count, n, ld),
               b = filled<View<double***, Kokkos::LayoutRight>>(count, 2, ld);
    const auto x = filled<View<double***, Kokkos::LayoutRight>>(count, 2, ld);
    const auto to_a = addresses(a.data(), count, n * ld), to_x = addresses(x.data(), count, 2 * ld);
    const View<int*> info("info", count);
    ragged::solve(exec, ragged::Sizes(exec, count, n), pointers<const double>(to_a, ld),
                  pointers<double>(to_x, ld, 2), pointers<double>(to_x, ld, 2), info);
    botrys::throw_if_failed(exec, info);
    const auto dense = [&](const auto& host, int m, int rows) {
      return Dense::from(rows, static_cast<int>(host.extent(1)),
                         [&](int i, int j) { return host(m, j, i); });
    };
    const auto host_a = on_host(a), host_b = on_host(b), host_x = on_host(x);
    for (int m = 0; m < count; ++m) {
      EXPECT_LE(backward_error(dense(host_a, m, n), dense(host_x, m, n), dense(host_b, m, n)),
                (2 + n / 16.0) * 0x1p-52);
      EXPECT_EQ(host_x(m, 0, n), host_b(m, 0, n));
    }
  }
}

TEST(Pointers, MixWithPackedViewsAndSubsets) {
  const Exec exec{};
  const auto a = on_device<double>({0, 2, 4, 0, /* gap */ 9, 9, 9, 9, 5, 9, 9, 9}),
             b = on_device<double>({10, 4, 6, 7});
  std::vector<std::intptr_t> list{reinterpret_cast<std::intptr_t>(a.data() + 8), 0,
                                  reinterpret_cast<std::intptr_t>(a.data()),
                                  reinterpret_cast<std::intptr_t>(a.data() + 4)};
  const auto to_a = on_device(list);
  const auto info = on_device<int>({7, 7, 7, 7});
  const ragged::Sizes sizes(exec, on_device<long>({1, 0, 2, 1}));
  ragged::solve(exec, sizes.only(exec, on_device<int>({2, 0, 1})), pointers<double>(to_a), b, b,
                info);
  EXPECT_THAT(elements(b), testing::ElementsAre(2, 3, 1, 7));
  EXPECT_THAT(elements(info), testing::ElementsAre(0, 0, 0, 7));
}

TEST(RaggedMisuse, IsRefusedBeforeAnythingIsWritten) {
  const Exec exec{};
  const ragged::Sizes sizes(exec, on_device<int>({2, 300, 1}));
  const View<double*> a("a", 90'005), shorter("shorter", 90'004), b("b", 303);
  const auto x = filled<View<double*>>(303);
  const auto before = elements(x);
  const auto solve = [&](auto... arguments) {
    return [=] { ragged::solve(exec, sizes, arguments...); };
  };
  EXPECT_THAT(
      [&] {
        ragged::Sizes(exec, on_device<int>({2, -1}));
      },
      is_refused_with("matrix 1", "negative"));
  EXPECT_THAT([&] { ragged::Sizes(exec, -1, 3); }, is_refused_with("count"));
  EXPECT_THAT([&] { sizes.only(exec, on_device<int>({3})); }, is_refused_with("index 3"));
  EXPECT_THAT([&] { sizes.only(exec, on_device<int>({1, 1})); }, is_refused_with("twice"));
  EXPECT_THAT(solve(shorter, b, x), is_refused_with("A has 90004", "needs 90005"));
  EXPECT_THAT(solve(a, View<double*>("b", 302), x), is_refused_with("B has 302"));
  EXPECT_THAT(solve(a, View<double**>("b", 303, 2), x), is_refused_with("columns"));
  EXPECT_THAT(solve(a, b, x, View<int*>("info", 2)), is_refused_with("info has 2"));
  EXPECT_THAT(solve(a, b, a), is_refused_with("overlaps"));
  const botrys::Path tuned = std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>
                                 ? botrys::Path::cpu
                                 : botrys::Path::gpu;
  EXPECT_THAT(solve(a, b, x, View<int*>("info", 3), ragged::Options{.path = tuned}),
              is_refused_with("size 300"));
  EXPECT_THAT(solve(ragged::Pointers<double>{nullptr, 3}, b, x), is_refused_with("no data"));
  const auto to_a = addresses(a.data(), 3, 0);
  EXPECT_THAT(solve(pointers<double>(to_a, 299), b, x), is_refused_with("leading dimension"));
  EXPECT_EQ(elements(x), before);
}

/// Each of 2 I x = b, at two sizes. Members 0 and 3, the first of their sizes, have no A, and 4 no
/// X.
TEST(RaggedMisuse, ANullPointerIsNeverFollowed) {
  const Exec exec{};
  for (const int large : {7, 40, 300}) {
    const std::vector<int> each{2, 2, 2, large, large, large};
    const ragged::Sizes sizes(exec, on_device(each));
    std::vector<double> entries;
    for (const int n : each) {
      for (int e = 0; e < n * n; ++e) entries.push_back(e % (n + 1) == 0 ? 2 : 0);
    }
    const auto a = on_device(entries), b = on_device(std::vector(sizes.vector_entries(), 6.0)),
               x = on_device(std::vector(sizes.vector_entries(), 7.0));
    std::vector<std::intptr_t> to_a, to_x;
    std::vector<double> expected;
    for (std::size_t m = 0, entry = 0; m < each.size(); entry += each[m] * each[m], ++m) {
      to_a.push_back(m % 3 == 0 ? 0 : reinterpret_cast<std::intptr_t>(a.data() + entry));
      to_x.push_back(m == 4 ? 0 : reinterpret_cast<std::intptr_t>(x.data() + expected.size()));
      expected.insert(expected.end(), each[m], m % 3 == 0 ? NAN : m == 4 ? 7 : 3);
    }
    const auto of_a = on_device(to_a), of_x = on_device(to_x);
    const auto info = on_device(std::vector(6, 9));
    const auto solve = [&] {
      ragged::solve(exec, sizes, pointers<double>(of_a, 0), b, pointers<double>(of_x, 0), info);
    };
    if (!botrys::detail::is_gpu<Exec>) {
      EXPECT_THAT(solve, is_refused_with("pointer 0 of A is null"));
      continue;
    }
    solve();
    constexpr int null = botrys::status::null_pointer;
    EXPECT_THAT(elements(info), testing::ElementsAre(null, 0, 0, null, null, 0));
    EXPECT_THAT(elements(x), testing::Pointwise(testing::NanSensitiveDoubleEq(), expected));
  }
}

TEST(RaggedMisuse, NothingAtAllIsFine) {
  const Exec exec{};
  const View<double*> none;
  const auto info = on_device<int>({7, 7});
  ragged::expm(exec, ragged::Sizes(exec, 0, 5), none, none);
  ragged::solve(exec, ragged::Sizes(exec, 2, 0), none, none, none, info);
  EXPECT_THAT(elements(info), testing::ElementsAre(0, 0));
}

}  // namespace
}  // namespace test

// summarize, throw_if_failed, version and configuration.
#include "views.hpp"

namespace test {
namespace {

using testing::HasSubstr;

TEST(Status, CountsAndFindsTheFirstFailure) {
  std::vector<int> codes(100'000);
  const botrys::Summary clean = botrys::summarize(Exec{}, on_device(codes));
  EXPECT_EQ(std::tuple(clean.failed, clean.first, clean.code), std::tuple(0, -1, 0));
  EXPECT_NO_THROW(botrys::throw_if_failed(Exec{}, on_device(codes)));

  codes[99'999] = botrys::status::overflow;
  codes[60'001] = 3;
  codes[60'002] = botrys::status::not_finite;
  const View<const int*> info = on_device(codes);
  const botrys::Summary summary = botrys::summarize(Exec{}, info);
  EXPECT_EQ(std::tuple(summary.failed, summary.first, summary.code), std::tuple(3, 60'001, 3));
  EXPECT_THAT([&] { botrys::throw_if_failed(Exec{}, info); },
              testing::ThrowsMessage<botrys::Failure>(
                  testing::AllOf(HasSubstr("matrix 60001"), HasSubstr("found in step 3"))));
}

TEST(Status, TwoAxesCountByRowsInAnyLayout) {
  const auto codes = on_device<int>({0, -2, 0, 0, -3, 0});
  const botrys::Summary summary =
      botrys::summarize(Exec{}, View<int**, Kokkos::LayoutLeft>(codes.data(), 2, 3));
  EXPECT_EQ(std::tuple(summary.failed, summary.first, summary.code), std::tuple(2, 2, -3));
}

TEST(Status, EachCodeHasWords) {
  EXPECT_THAT(botrys::describe(botrys::status::not_finite), HasSubstr("not finite"));
  EXPECT_THAT(botrys::describe(botrys::status::overflow), HasSubstr("overflow"));
  EXPECT_THAT(botrys::describe(botrys::status::inaccurate), HasSubstr("inaccurate"));
}

TEST(Version, IsPartOfTheConfiguration) {
  EXPECT_THAT(botrys::version(), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
  EXPECT_THAT(botrys::configuration(), HasSubstr("botrys: " + botrys::version()));
  EXPECT_THAT(botrys::configuration(), testing::ContainsRegex("Kokkos: [0-9]"));
}

}  // namespace
}  // namespace test

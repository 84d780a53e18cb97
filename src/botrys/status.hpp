// Reading the statuses of a batch.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/core/views.hpp>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace botrys {

struct Summary {
  std::int64_t failed = 0;     ///< How many members have a status other than 0.
  std::int64_t first = -1;     ///< The lowest index among them, counted as `.only` counts.
  int code = status::success;  ///< The status of that member.
};

/// A status in words.
std::string describe(int code);

/// What `throw_if_failed` throws.
class Failure : public std::runtime_error {
 public:
  /// `inner` is the extent of the second batch axis.
  explicit Failure(const Summary& summary, std::int64_t inner = 1);
  Failure(const Summary& summary, const std::string& text);

  const Summary& summary() const { return summary_; }

  /// The same failure, where the batch was the part of a longer one from this index of its first
  /// axis.
  Failure in_batch_from(std::int64_t first) const;

 private:
  Summary summary_;
  std::int64_t inner_ = 1;
};

namespace detail {

template <class Exec>
Summary summarize(const Exec& exec, const Operand& info);

}  // namespace detail

/// Waits for `exec` and counts the failures in `info`. On a GPU, this is also where a bad `.only`
/// of an earlier call on `exec` throws its std::invalid_argument.
template <class Exec, detail::AnyView Info>
Summary summarize(const Exec& exec, const Info& info) {
  static_assert(detail::holds<Info, int>, "botrys::summarize: info must hold int.");
  return detail::summarize(detail::executor_of(exec),
                           detail::input<Exec, detail::rank_of<Info>>("info", info));
}

/// Waits for `exec`, and throws a Failure that names the first failed matrix and why it failed.
template <class Exec, detail::AnyView Info>
void throw_if_failed(const Exec& exec, const Info& info) {
  const Summary summary = botrys::summarize(exec, info);
  if (summary.failed == 0) return;
  if constexpr (detail::rank_of<Info> == 2)
    throw Failure(summary, static_cast<std::int64_t>(info.extent(1)));
  throw Failure(summary);
}

}  // namespace botrys

#include "mpi/communicator.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "runtime/checks.hpp"

namespace botrys::detail::mpi {
namespace {

struct Report {
  bool misuse = false;
  Summary failures;  ///< Of a Failure.
  char text[1023] = "an exception of unknown type";
};

Report report_of(const std::exception_ptr& fault) {
  Report report;
  try {
    std::rethrow_exception(fault);
  } catch (const std::exception& error) {
    report.misuse = dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
    if (const auto* failure = dynamic_cast<const Failure*>(&error))
      report.failures = failure->summary();
    report.text[std::string_view(error.what()).copy(report.text, sizeof report.text - 1)] = 0;
  } catch (...) {  // the default text serves
  }
  return report;
}

template <class Error>
[[noreturn]] void throw_with(const Error& error, const std::exception_ptr& cause) {
  if (!cause) throw error;  // NOLINT(misc-throw-by-value-catch-by-reference)
  try {
    std::rethrow_exception(cause);
  } catch (...) {
    std::throw_with_nested(error);
  }
}

/// The least and the largest of the ranks' values, in one reduction.
std::array<Index, 2> range_over_ranks(const Communicator& comm, Index value) {
  Index ends[] = {~value, value};
  comm.reduce(ends, MPI_MAX);
  return {~ends[0], ends[1]};
}

}  // namespace

void check(int code) {
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  const bool known = MPI_Error_string(code, text, &length) == MPI_SUCCESS;
  throw std::runtime_error("botrys::mpi: MPI failed: " +
                           (known ? std::string(text, length) : "code " + std::to_string(code)));
}

Communicator::Communicator(MPI_Comm callers) {
  const Checks checks("botrys::mpi::Shards");
  int started = 0, finished = 0, joins_two = 0;
  check(MPI_Initialized(&started));
  check(MPI_Finalized(&finished));
  if (started == 0 || finished != 0) checks.fail("MPI is not running");
  if (callers == MPI_COMM_NULL) checks.fail("the communicator is MPI_COMM_NULL");
  check(MPI_Comm_test_inter(callers, &joins_two));
  if (joins_two != 0) checks.fail("the communicator is an intercommunicator");
  check(MPI_Comm_dup(callers, &comm_));
  check(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN));
  check(MPI_Comm_rank(comm_, &rank_));
  check(MPI_Comm_size(comm_, &size_));
}

/// It may outlive MPI. A destructor has no one to tell of an error.
Communicator::~Communicator() {
  int finished = 0;
  if (MPI_Finalized(&finished) == MPI_SUCCESS && finished == 0) MPI_Comm_free(&comm_);
}

void Communicator::begin(const char* call) const {
  const auto [least, most] =
      range_over_ranks(*this, static_cast<Index>(std::hash<std::string_view>{}(call)));
  if (least == most) return;
  std::array<char, 64> name{};
  std::string_view(call).copy(name.data(), name.size() - 1);
  const auto names = from_all(name);
  const auto other =
      std::ranges::find_if(names, [&](const auto& each) { return each != names[0]; });
  Checks("botrys::mpi")
      .fail(std::string("all ranks must make the same call, but rank 0 is in ") + names[0].data() +
            " and rank " + std::to_string(other - names.begin()) + " in " + other->data());
}

void Communicator::throw_together(const std::exception_ptr& fault) const {
  const int culprit = static_cast<int>(reduce(fault ? rank_ : size_, MPI_MIN));
  if (culprit == size_) return;
  const Report report = from(culprit, rank_ == culprit ? report_of(fault) : Report{});
  const std::string text = report.text + (" (on rank " + std::to_string(culprit) + ")");
  if (report.misuse) throw_with(std::invalid_argument(text), fault);
  if (report.failures.failed > 0) throw_with(Failure(report.failures, text), fault);
  throw_with(std::runtime_error(text), fault);
}

void Communicator::require_same(const char* call, const char* name, Index value) const {
  const auto [least, most] = range_over_ranks(*this, value);
  if (least == most) return;
  Checks(call).fail(std::string(name) + " must be the same on all ranks, and runs from " +
                    std::to_string(least) + " to " + std::to_string(most));
}

}  // namespace botrys::detail::mpi

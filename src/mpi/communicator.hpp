// Our duplicate of the caller's communicator, and the few collectives that botrys is made of.
#pragma once

#include <mpi.h>

#include <botrys/status.hpp>
#include <exception>
#include <span>
#include <vector>

namespace botrys::detail::mpi {

/// Throws std::runtime_error, in MPI's own words, unless this is MPI_SUCCESS.
void check(int code);

/// Runs f unless `fault` is set, and keeps there what it throws.
template <class F>
void attempt(std::exception_ptr& fault, F f) {
  if (fault) return;
  try {
    f();
  } catch (...) {
    fault = std::current_exception();
  }
}

/// Likewise for work on a chunk, whose first member has this index in the whole batch.
template <class F>
void attempt_on_chunk(std::exception_ptr& fault, Index first, F f) {
  attempt(fault, [&] {
    try {
      f();
    } catch (const Failure& failure) {
      throw failure.in_batch_from(first);
    }
  });
}

class Communicator {
 public:
  explicit Communicator(MPI_Comm callers);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  MPI_Comm get() const { return comm_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

  /// The first step of each call. All ranks throw std::invalid_argument unless they make the same
  /// one.
  void begin(const char* call) const;

  /// If any rank has a fault, all throw that of the lowest: as std::invalid_argument or Failure if
  /// it is one, and else as std::runtime_error. A rank's own fault is nested in what it throws.
  void throw_together(const std::exception_ptr& fault) const;

  /// Runs f, which must not communicate, and throws on all ranks if it throws on any.
  template <class F>
  void together(F f) const {
    std::exception_ptr fault;
    attempt(fault, f);
    throw_together(fault);
  }

  void reduce(std::span<Index> values, MPI_Op op) const {
    check(MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T,
                        op, comm_));
  }

  Index reduce(Index value, MPI_Op op) const {
    reduce({&value, 1}, op);
    return value;
  }

  /// The value that one rank has.
  template <class T>
  T from(int root, T value) const {
    check(MPI_Bcast(&value, sizeof value, MPI_BYTE, root, comm_));
    return value;
  }

  /// The value of each rank.
  template <class T>
  std::vector<T> from_all(const T& value) const {
    std::vector<T> values(size_);
    check(MPI_Allgather(&value, sizeof value, MPI_BYTE, values.data(), sizeof value, MPI_BYTE,
                        comm_));
    return values;
  }

  /// Throws std::invalid_argument on all ranks unless they gave the same value.
  void require_same(const char* call, const char* name, Index value) const;

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 0;
};

}  // namespace botrys::detail::mpi

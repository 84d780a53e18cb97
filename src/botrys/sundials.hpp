// A block-diagonal SUNMatrix, and a SUNLinearSolver for it that pivots: for CVODE and its kin, when
// many cells are integrated as one system. Vectors hold one cell after another, in the instance's
// memory. It needs SUNDIALS 6 or later. SUNMatDestroy and SUNLinSolFree free what these functions
// make.
#pragma once

#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_nvector.h>

#include <botrys/gemm.hpp>
#include <botrys/lu.hpp>
#include <botrys/status.hpp>

namespace botrys {
namespace sundials {

/// (block, row, column)
template <class Exec>
using Blocks = Kokkos::View<sunrealtype***, Kokkos::LayoutRight, typename Exec::memory_space>;

template <class Exec>
SUNMatrix block_matrix(const Exec& exec, std::int64_t count, int n, SUNContext context);

}  // namespace sundials

namespace detail::sundials {

/// SUNDIALS is C, so no exception may reach it.
template <class F>
int guarded(F f) noexcept try {
  return f();
} catch (const std::exception&) {
  return -1;
}

template <class Exec>
struct BlockMatrix {
  Exec exec;
  botrys::sundials::Blocks<Exec> blocks;

  static BlockMatrix& of(SUNMatrix matrix) { return *static_cast<BlockMatrix*>(matrix->content); }

  auto as_cells(N_Vector vector) const {
    if (vector == nullptr ||
        static_cast<std::size_t>(N_VGetLength(vector)) != blocks.extent(0) * blocks.extent(1))
      throw std::invalid_argument("botrys::sundials: a vector does not have the matrix's size");
    sunrealtype* data = is_gpu<Exec> ? N_VGetDeviceArrayPointer(vector)
                        : vector->ops->nvgetarraypointer != nullptr ? N_VGetArrayPointer(vector)
                                                                    : nullptr;
    if (data == nullptr && blocks.size() > 0)
      throw std::invalid_argument(
          "botrys::sundials: a vector has no data in the instance's memory");
    return Kokkos::View<sunrealtype**, Kokkos::LayoutRight, typename Exec::memory_space>(
        data, blocks.extent(0), blocks.extent(1));
  }

  /// SUNDIALS does not say on which stream a vector or a Jacobian is still being written.
  static void wait_for_all_streams() {
    if (is_gpu<Exec>) Kokkos::fence();
  }

  /// Calls f(), and waits before and after, since the vectors may have a stream of their own.
  template <class F>
  int finish(F f) const {
    return guarded([&] {
      wait_for_all_streams();
      f();
      executor_of(exec).fence();
      return 0;
    });
  }

  /// Row by row, A becomes factor * A + I.
  struct ScaleAddIdentity {
    sunrealtype *entries, factor;
    int n;

    KOKKOS_FUNCTION void operator()(Index row) const {
      for (int j = 0; j < n; ++j) entries[row * n + j] *= factor;
      entries[row * n + row % n] += 1;
    }
  };

  /// A becomes factor * A + B. A is not read if the factor is 0, and a null B stands for zeros.
  struct ScaleAdd {
    sunrealtype *a, factor;
    const sunrealtype* b;

    KOKKOS_FUNCTION void operator()(Index e) const {
      a[e] = (factor == 0 ? 0 : factor * a[e]) + (b == nullptr ? 0 : b[e]);
    }
  };

  int scale_add(sunrealtype factor, const BlockMatrix* b) const {
    return finish([&] {
      if (b != nullptr &&
          (b->blocks.extent(0) != blocks.extent(0) || b->blocks.extent(1) != blocks.extent(1)))
        throw std::invalid_argument("botrys::sundials: two matrices differ in shape");
      for_each_index("botrys::sundials[scale]", exec, static_cast<Index>(blocks.size()),
                     ScaleAdd{blocks.data(), factor, b == nullptr ? nullptr : b->blocks.data()});
    });
  }

  static bool are_alike(SUNMatrix a, SUNMatrix b) {
    return a != nullptr && b != nullptr && a->ops->clone == b->ops->clone;
  }

  static void set(SUNMatrix_Ops ops) {
    ops->getid = [](SUNMatrix) { return SUNMATRIX_CUSTOM; };
    ops->clone = [](SUNMatrix a) {
      SUNMatrix copy = nullptr;
      guarded([&] {
        return (copy = botrys::sundials::block_matrix(of(a).exec, of(a).blocks.extent(0),
                                                      of(a).blocks.extent_int(1), a->sunctx)) ==
               nullptr;
      });
      return copy;
    };
    ops->destroy = [](SUNMatrix a) {
      delete &of(a);
      SUNMatFreeEmpty(a);
    };
    ops->zero = [](SUNMatrix a) { return of(a).scale_add(0, nullptr); };
    ops->copy = [](SUNMatrix a, SUNMatrix b) {
      return are_alike(a, b) ? of(b).scale_add(0, &of(a)) : -1;
    };
    ops->scaleadd = [](sunrealtype factor, SUNMatrix a, SUNMatrix b) {
      return are_alike(a, b) ? of(a).scale_add(factor, &of(b)) : -1;
    };
    ops->scaleaddi = [](sunrealtype factor, SUNMatrix a) {
      const BlockMatrix& own = of(a);
      return own.finish([&] {
        for_each_index("botrys::sundials[scale]", own.exec,
                       static_cast<Index>(own.blocks.extent(0) * own.blocks.extent(1)),
                       ScaleAddIdentity{own.blocks.data(), factor, own.blocks.extent_int(1)});
      });
    };
    ops->matvec = [](SUNMatrix a, N_Vector x, N_Vector y) {
      const BlockMatrix& own = of(a);
      return own.finish(
          [&] { botrys::gemm(own.exec, 1, own.blocks, own.as_cells(x), 0, own.as_cells(y)); });
    };
  }
};

template <class Exec>
struct BlockSolver {
  using Matrix = BlockMatrix<Exec>;

  Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space> pivots;
  Kokkos::View<int*, typename Exec::memory_space> info;
  Summary last{};

  static BlockSolver& of(SUNLinearSolver solver) {
    return *static_cast<BlockSolver*>(solver->content);
  }

  /// A block that fails is a recoverable failure: the integrator then tries a shorter step.
  template <class F>
  int judge(const Exec& exec, int failure, F f) {
    return guarded([&] {
      Matrix::wait_for_all_streams();
      f();
      last = botrys::summarize(exec, info);
      return last.failed > 0 ? failure : 0;
    });
  }

  static void set(SUNLinearSolver_Ops ops) {
    ops->gettype = [](SUNLinearSolver) { return SUNLINEARSOLVER_DIRECT; };
    ops->getid = [](SUNLinearSolver) { return SUNLINEARSOLVER_CUSTOM; };
    ops->setup = [](SUNLinearSolver solver, SUNMatrix matrix) {
      BlockSolver& own = of(solver);
      const Matrix& a = Matrix::of(matrix);
      return own.judge(a.exec, SUNLS_LUFACT_FAIL,
                       [&] { botrys::lu_factor(a.exec, a.blocks, own.pivots, own.info); });
    };
    ops->solve = [](SUNLinearSolver solver, SUNMatrix matrix, N_Vector x, N_Vector b,
                    sunrealtype /*tolerance*/) {
      BlockSolver& own = of(solver);
      const Matrix& a = Matrix::of(matrix);
      return own.judge(a.exec, SUNLS_PACKAGE_FAIL_REC, [&] {
        botrys::lu_solve(a.exec, a.blocks, own.pivots, a.as_cells(b), a.as_cells(x), own.info);
      });
    };
    ops->lastflag = [](SUNLinearSolver solver) {
      return static_cast<sunindextype>(of(solver).last.first + 1);
    };
    ops->free = [](SUNLinearSolver solver) {
      delete &of(solver);
      SUNLinSolFreeEmpty(solver);
      return 0;
    };
  }
};

}  // namespace detail::sundials

namespace sundials {

/// `count` blocks of n x n zeros.
template <class Exec>
SUNMatrix block_matrix(const Exec& exec, std::int64_t count, int n, SUNContext context) {
  using Own = detail::sundials::BlockMatrix<Exec>;
  if (count < 0 || n < 0)
    throw std::invalid_argument("botrys::sundials::block_matrix: a size is negative");
  auto content = std::make_unique<Own>(Own{exec, Blocks<Exec>("botrys::sundials", count, n, n)});
  SUNMatrix matrix = SUNMatNewEmpty(context);
  if (matrix == nullptr)
    throw std::invalid_argument("botrys::sundials::block_matrix: SUNDIALS refused the context");
  Own::set(matrix->ops);
  matrix->content = content.release();
  return matrix;
}

/// The entries of such a matrix, for a Jacobian function to fill.
template <class Exec>
Blocks<Exec> blocks(SUNMatrix matrix) {
  using Own = detail::sundials::BlockMatrix<Exec>;
  if (matrix == nullptr || SUNMatGetID(matrix) != SUNMATRIX_CUSTOM)
    throw std::invalid_argument("botrys::sundials: the matrix is not from block_matrix");
  return Own::of(matrix).blocks;
}

/// After a failure, SUNLinSolLastFlag gives the first block that failed, counted from 1.
template <class Exec>
SUNLinearSolver block_solver(SUNMatrix matrix) {
  using Own = detail::sundials::BlockSolver<Exec>;
  const Blocks<Exec> a = blocks<Exec>(matrix);
  auto content =
      std::make_unique<Own>(Own{decltype(Own::pivots)("pivots", a.extent(0), a.extent(1)),
                                decltype(Own::info)("info", a.extent(0))});
  SUNLinearSolver solver = SUNLinSolNewEmpty(matrix->sunctx);
  if (solver == nullptr) throw std::bad_alloc();
  Own::set(solver->ops);
  solver->content = content.release();
  return solver;
}

}  // namespace sundials
}  // namespace botrys

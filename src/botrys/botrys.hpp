// Batched dense linear algebra on Kokkos Views.
#pragma once

#include <botrys/banded.hpp>
#include <botrys/block_tridiagonal.hpp>
#include <botrys/cholesky.hpp>
#include <botrys/determinant.hpp>
#include <botrys/eigh.hpp>
#include <botrys/expm.hpp>
#include <botrys/gemm.hpp>
#include <botrys/lu.hpp>
#include <botrys/phi.hpp>
#include <botrys/qr.hpp>
#include <botrys/ragged.hpp>
#include <botrys/rcond.hpp>
#include <botrys/solve.hpp>
#include <botrys/solve_adjoint.hpp>
#include <botrys/status.hpp>
#include <botrys/svd.hpp>
#include <botrys/triangular.hpp>
#include <botrys/tridiagonal.hpp>
#include <botrys/version.hpp>
#include <botrys/workspace.hpp>

// Sparse matrices in compressed rows, as KokkosSparse::CrsMatrix, and batches that share one
// pattern. Pipeline botrys::sparse.
//
// Rows may be unsorted and may name a column twice, in which case the entries add up. Every matrix
// that a call returns has sorted rows. Only from_coo, validate and Pattern check indices.
#pragma once

#include <botrys/sparse/add.hpp>
#include <botrys/sparse/batched.hpp>
#include <botrys/sparse/block_jacobi.hpp>
#include <botrys/sparse/convert.hpp>
#include <botrys/sparse/multiply.hpp>
#include <botrys/sparse/product.hpp>
#include <botrys/sparse/validate.hpp>

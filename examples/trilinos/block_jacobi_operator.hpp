// botrys' block Jacobi as a Tpetra::Operator, which Belos takes as a preconditioner.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <botrys/sparse/block_jacobi.hpp>

/// Each rank solves by the diagonal blocks of its own rows, with no messages.
class BlockJacobiOperator : public Tpetra::Operator<> {
 public:
  using Matrix = Tpetra::CrsMatrix<>;
  using Vectors = Tpetra::MultiVector<>;
  using Map = Teuchos::RCP<const Tpetra::Map<>>;

  /// Throws botrys::Failure on a rank that has a singular block.
  BlockJacobiOperator(const Matrix& a, int block_size)
      : map_(a.getRowMap()), blocks_(Exec{}, own_square(a), block_size) {}

  Map getDomainMap() const override { return map_; }
  Map getRangeMap() const override { return map_; }
  bool hasTransposeApply() const override { return true; }

  void apply(const Vectors& x, Vectors& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             double alpha = 1, double beta = 0) const override {
    if (alpha != 1 || beta != 0 || !x.isConstantStride() || !y.isConstantStride()) {
      Vectors z(x, Teuchos::Copy);
      apply(z, z, mode);
      return y.update(alpha, z, beta);
    }
    const auto to = y.getLocalViewDevice(Tpetra::Access::ReadWrite);
    const auto op = mode == Teuchos::NO_TRANS ? botrys::Op::none : botrys::Op::transpose;
    blocks_.apply(Exec{}, x.getLocalViewDevice(Tpetra::Access::ReadOnly), to, {.op = op});
  }

 private:
  using Exec = Matrix::execution_space;
  using Local = Matrix::local_matrix_device_type;

  /// Tpetra numbers a rank's own columns first, as it does the rows. No block reaches the others.
  static Local own_square(const Matrix& a) {
    if (!a.getColMap()->isLocallyFitted(*a.getRowMap()))
      throw std::invalid_argument("BlockJacobiOperator: the columns must begin with the rows");
    const Local all = a.getLocalMatrixDevice();
    return {"own square", all.numRows(), all.values, all.graph};
  }

  Map map_;
  botrys::sparse::BlockJacobi<Local> blocks_;
};

// Solves one implicit step of reaction and diffusion by Belos' GMRES, preconditioned first by
// Ifpack2's block relaxation and then by botrys. Usage: reaction_diffusion [SPECIES [CELLS_A_SIDE]]
#include <BelosPseudoBlockGmresSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Ifpack2_BlockRelaxation.hpp>
#include <Tpetra_Core.hpp>
#include <cstdio>
#include <random>

#include "block_jacobi_operator.hpp"

namespace {

using Matrix = BlockJacobiOperator::Matrix;
using Vectors = BlockJacobiOperator::Vectors;
using Operator = Tpetra::Operator<>;
using Global = Matrix::global_ordinal_type;
using Teuchos::RCP;
using Teuchos::rcp;

/// In a cell of a periodic grid, each species turns into each other at a rate from 0.01 to 10,000.
RCP<Matrix> implicit_step(int species, Global side) {
  const auto world = Tpetra::getDefaultComm();
  const Global cells = side * side;
  const Tpetra::Map<> of_cells(cells, 0, world);
  const auto map =
      rcp(new Tpetra::Map<>(cells * species, of_cells.getNodeNumElements() * species, 0, world));
  auto a = rcp(new Matrix(map, 2 * species + 5));
  const auto add = [&](Global row, Global column, double value) {
    a->insertGlobalValues(row, 1, &value, &column);
  };
  std::mt19937 generator(world->getRank());
  for (Global row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
    const Global first = row - row % species;
    add(row, row, 5);
    for (const Global step : {Global{1}, cells - 1, side, cells - side})
      add(row, (row + step * species) % (cells * species), -1);
    for (Global other = first; other < first + species; ++other) {
      const double rate = std::pow(10, std::uniform_real_distribution(-2.0, 4.0)(generator));
      add(row, row, rate);
      add(row, other, -rate);
    }
  }
  a->fillComplete();
  return a;
}

RCP<Operator> by_ifpack2(const RCP<Matrix>& a, int species) {
  const auto relaxation = rcp(new Ifpack2::BlockRelaxation<Tpetra::RowMatrix<>>(a));
  relaxation->setParameters(
      Teuchos::ParameterList()
          .set("relaxation: type", "Jacobi")
          .set("relaxation: container", "Dense")
          .set("partitioner: type", "linear")
          .set("partitioner: local parts", static_cast<int>(a->getNodeNumRows()) / species));
  relaxation->initialize();
  relaxation->compute();
  return relaxation;
}

RCP<Operator> by_botrys(const RCP<Matrix>& a, int species) {
  return rcp(new BlockJacobiOperator(*a, species));
}

/// Returns whether the true residual is small.
bool solve(const char* name, RCP<Operator> (*precondition)(const RCP<Matrix>&, int),
           const RCP<Matrix>& a, int species, const RCP<Vectors>& b) {
  const auto world = a->getComm();
  const auto seconds = [&](auto f) {
    world->barrier();
    const Kokkos::Timer timer;
    f();
    world->barrier();
    return timer.seconds();
  };
  RCP<Operator> preconditioner;
  const double set_up = seconds([&] { preconditioner = precondition(a, species); });
  const auto x = rcp(new Vectors(b->getMap(), 1));
  Vectors residual(b->getMap(), 1);
  const double apply = seconds([&] { preconditioner->apply(*b, residual); });

  const auto problem = rcp(new Belos::LinearProblem<double, Vectors, Operator>(a, x, b));
  problem->setRightPrec(preconditioner);
  problem->setProblem();
  const auto parameters = Teuchos::parameterList();
  parameters->set("Convergence Tolerance", 1e-9);
  Belos::PseudoBlockGmresSolMgr<double, Vectors, Operator> gmres(problem, parameters);
  const double whole = seconds([&] { gmres.solve(); });

  Tpetra::deep_copy(residual, *b);
  a->apply(*x, residual, Teuchos::NO_TRANS, -1, 1);
  const double error = residual.getVector(0)->norm2() / b->getVector(0)->norm2();
  if (world->getRank() == 0) {
    std::printf(
        "%-8s set-up %6.1f ms, one application %6.2f ms, %d iterations %6.0f ms, residual %.1e\n",
        name, 1e3 * set_up, 1e3 * apply, gmres.getNumIters(), 1e3 * whole, error);
  }
  return error < 1e-8;
}

}  // namespace

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const int species = argc > 1 ? std::stoi(argv[1]) : 9;
  const RCP<Matrix> a = implicit_step(species, argc > 2 ? std::stoi(argv[2]) : 200);
  const auto b = rcp(new Vectors(a->getRowMap(), 1));
  b->randomize();
  return solve("Ifpack2", by_ifpack2, a, species, b) && solve("botrys", by_botrys, a, species, b)
             ? 0
             : 1;
}

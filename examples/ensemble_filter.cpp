// A local ensemble transform Kalman filter (Hunt, Kostelich and Szunyogh 2007) on the Lorenz-96
// model. At each grid point the analysis diagonalises a symmetric matrix of the size of the
// ensemble. This does all points in one call of eigh, and times a loop of LAPACK's dsyev beside it.
#include <botrys/botrys.hpp>
#include <cstdio>
#include <random>
#include <vector>

extern "C" void dsyev_(const char* job, const char* triangle, const int* n, double* a,
                       const int* lda, double* w, double* work, const int* room, int* info);

namespace {

constexpr int points = 400, members = 20, cycles = 60;
constexpr int reach = 6;  ///< Of the observations that a point heeds, on each side.
constexpr double noise = 1, inflation = 1.08;

using Field = std::vector<double>;
using Ensemble = Kokkos::View<double**, Kokkos::LayoutRight>;  // (point, member)
using Matrices = Kokkos::View<double***, Kokkos::LayoutRight>;

KOKKOS_FUNCTION int wrap(int point) { return (point + points) % points; }

/// Six hours of the model, by one Runge-Kutta step.
Field forecast(const Field& x) {
  constexpr double dt = 0.05, forcing = 8, weights[] = {1, 2, 2, 1}, nodes[] = {0.5, 0.5, 1, 0};
  Field stage = x, next = x;
  for (int s = 0; s < 4; ++s) {
    const Field at = stage;
    for (int i = 0; i < points; ++i) {
      const double slope = (at[wrap(i + 1)] - at[wrap(i - 2)]) * at[wrap(i - 1)] - at[i] + forcing;
      next[i] += dt / 6 * weights[s] * slope;
      stage[i] = x[i] + dt * nodes[s] * slope;
    }
  }
  return next;
}

struct Analysis {
  Ensemble state{"state", points, members}, anomaly{"anomaly", points, members};
  Kokkos::View<double*> mean{"mean", points}, observed{"observed", points};
  Matrices precision{"precision", points, members, members}, v{"V", points, members, members};
  Ensemble w{"w", points, members}, innovation{"innovation", points, members};

  Kokkos::View<int*> info{"info", points};

  struct Center {};
  struct Gather {};
  struct Update {};

  KOKKOS_FUNCTION void operator()(Center /*tag*/, int p) const {
    mean(p) = 0;
    for (int i = 0; i < members; ++i) mean(p) += state(p, i) / members;
    for (int i = 0; i < members; ++i) anomaly(p, i) = state(p, i) - mean(p);
  }

  /// (k - 1) I / inflation + Y^T R^-1 Y, and Y^T R^-1 (y - mean). Far observations weigh less.
  KOKKOS_FUNCTION void operator()(Gather /*tag*/, int p) const {
    for (int i = 0; i < members; ++i) {
      innovation(p, i) = 0;
      for (int j = 0; j <= i; ++j) precision(p, i, j) = i == j ? (members - 1) / inflation : 0;
      for (int d = -reach; d <= reach; ++d) {
        const int q = wrap(p + d);
        const double weighted =
            anomaly(q, i) * (1 - d * d / ((reach + 1.0) * (reach + 1))) / (noise * noise);
        innovation(p, i) += weighted * (observed(q) - mean(q));
        for (int j = 0; j <= i; ++j) precision(p, i, j) += weighted * anomaly(q, j);
      }
    }
  }

  /// The mean moves by V w^-1 V^T, and the anomalies shrink by V sqrt((k - 1) / w) V^T.
  KOKKOS_FUNCTION void operator()(Update /*tag*/, int p) const {
    for (int i = 0; i < members; ++i) state(p, i) = mean(p);
    for (int mode = 0; mode < members; ++mode) {
      double amplitude = 0, pull = 0;
      for (int i = 0; i < members; ++i) {
        amplitude += anomaly(p, i) * v(p, i, mode);
        pull += innovation(p, i) * v(p, i, mode);
      }
      const double shrink = std::sqrt((members - 1) / w(p, mode));
      for (int i = 0; i < members; ++i)
        state(p, i) += amplitude * (pull / w(p, mode) + shrink * v(p, i, mode));
    }
  }

  /// Returns the seconds that eigh took.
  double run() const {
    Kokkos::parallel_for(Kokkos::RangePolicy<Center>(0, points), *this);
    Kokkos::parallel_for(Kokkos::RangePolicy<Gather>(0, points), *this);
    Kokkos::fence();
    const Kokkos::DefaultExecutionSpace exec;
    const Kokkos::Timer timer;
    botrys::eigh(exec, precision, w, v, info);
    botrys::throw_if_failed(exec, info);
    const double seconds = timer.seconds();
    Kokkos::parallel_for(Kokkos::RangePolicy<Update>(0, points), *this);
    return seconds;
  }
};

/// Returns the seconds that dsyev takes on one thread, and raises `gap` to how far our eigenvalues
/// are from its.
double by_lapack(const Analysis& analysis, double& gap) {
  const auto a = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, analysis.precision);
  const auto ours = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, analysis.w);
  constexpr int room = 64 * members;
  double w[members], work[room];
  const Kokkos::Timer timer;
  for (int p = 0, info = 0; p < points; ++p) {
    dsyev_("V", "U", &members, &a(p, 0, 0), &members, w, work, &room, &info);
    for (int i = 0; i < members; ++i)
      gap = std::max(gap, std::fabs(ours(p, i) - w[i]) / w[members - 1]);
  }
  return timer.seconds();
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::mt19937 generator(96);
  const auto perturbed = [&](Field x, double deviation) {
    for (double& value : x) value += std::normal_distribution<double>(0, deviation)(generator);
    return x;
  };
  Field truth = perturbed(Field(points, 8), 1);
  for (int step = 0; step < 200; ++step) truth = forecast(truth);
  const Field guess = perturbed(truth, 2);
  std::vector<Field> ensemble(members);
  for (Field& member : ensemble) member = perturbed(guess, 2);

  const Analysis analysis;
  const auto state = Kokkos::create_mirror_view(analysis.state);
  double error = 0, gap = 0, ours = 0, theirs = 0;
  for (int cycle = 0; cycle <= cycles; ++cycle) {
    truth = forecast(truth);
    for (int i = 0; i < members; ++i) {
      const Field next = forecast(ensemble[i]);
      for (int p = 0; p < points; ++p) state(p, i) = next[p];
    }
    const Field observed = perturbed(truth, noise);
    Kokkos::deep_copy(analysis.observed,
                      Kokkos::View<const double*, Kokkos::HostSpace>(observed.data(), points));
    Kokkos::deep_copy(analysis.state, state);
    ours += analysis.run();
    theirs += by_lapack(analysis, gap);
    Kokkos::deep_copy(state, analysis.state);

    double squares = 0;
    for (int p = 0; p < points; ++p) {
      double mean = 0;
      for (int i = 0; i < members; ++i) mean += (ensemble[i][p] = state(p, i)) / members;
      squares += (mean - truth[p]) * (mean - truth[p]);
    }
    error = std::sqrt(squares / points);
    if (cycle % 10 == 0)
      std::printf("Cycle %2d: the analysis has a root mean square error of %.2f\n", cycle, error);
  }
  std::printf("eigh took %.0f ms, and a loop of dsyev %.0f ms. Their eigenvalues agree to %.0e.\n",
              1e3 * ours, 1e3 * theirs, gap);
  return error < 0.4 * noise && gap < 1e-13 ? 0 : 1;
}

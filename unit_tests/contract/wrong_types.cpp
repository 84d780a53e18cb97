// Each CASE must fail to compile, with the sentence that CMakeLists.txt expects.
#if CASE == 6
#define BOTRYS_SCALAR_MASK 2  // as with BOTRYS_SCALARS=double
#endif
#include <botrys/botrys.hpp>

template <class T>
using View = Kokkos::View<T>;

void misuse([[maybe_unused]] const Kokkos::DefaultExecutionSpace& exec) {
#if CASE == 1
  botrys::solve(exec, View<double***>(), View<double*>(), View<double*>());
#elif CASE == 2
  botrys::solve(exec, View<double***>(), View<float**>(), View<double**>());
#elif CASE == 3
  botrys::expm(exec, View<int***>(), View<int***>());
#elif CASE == 4
  botrys::expm(exec, View<double***>(), View<const double***>());
#elif CASE == 5
  botrys::expm(exec, View<double***>(), View<double***>(), View<long*>());
#elif CASE == 6
  botrys::expm(exec, View<float***>(), View<float***>());
#elif CASE == 7
  botrys::expm(exec, Kokkos::View<double***, Kokkos::HostSpace>(), View<double***>());
#endif
}

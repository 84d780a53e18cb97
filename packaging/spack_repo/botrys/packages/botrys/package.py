from pathlib import Path

from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Botrys(CMakePackage):
    """Batched linear algebra on Kokkos. It runs on the back ends of the Kokkos that it is given."""

    git = Path(__file__).resolve().parents[5].as_uri()  # the checkout that holds this recipe

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("shared", default=True, description="Build shared libraries")
    variant("lapack", default=True, description="Use LAPACK for large matrices")
    variant("mpi", default=False, description="Build botrys::mpi")
    variant("sparse", default=False, description="Build botrys::sparse")
    variant("sundials", default=False, description="Define botrys::sundials")
    variant("c", default=False, description="Build botrys::c")
    variant("fortran", default=False, when="+c", description="Build botrys::fortran")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.22:", type="build")
    depends_on("kokkos@4:")
    depends_on("kokkos+shared", when="+shared")
    depends_on("kokkos+shared", when="+c")
    depends_on("kokkos-kernels", when="+sparse")
    depends_on("lapack", when="+lapack")
    depends_on("mpi", when="+mpi")
    depends_on("rocsolver", when="^kokkos+rocm")
    depends_on("sundials@6:", when="+sundials")

    def cmake_args(self) -> list[str]:
        spec = self.spec
        parts = ("lapack", "mpi", "sparse", "sundials", "c", "fortran")
        arguments = [
            self.define(f"BOTRYS_ENABLE_{p.upper()}", spec.satisfies(f"+{p}")) for p in parts
        ]
        arguments.append(self.define_from_variant("BUILD_SHARED_LIBS", "shared"))
        if spec.satisfies("^kokkos+wrapper"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        elif spec.satisfies("^kokkos+rocm~cmake_lang"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", spec["hip"].hipcc))
        return arguments

# shellcheck shell=bash
# What the scripts share: getting packages and Kokkos, and configuring a build tree.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
deps=$root/.deps
python=$deps/python/bin
export OPENBLAS_NUM_THREADS=1 # its threads slow small matrices down, and would fight with ours
export OMP_PROC_BIND=${OMP_PROC_BIND:-spread} OMP_PLACES=${OMP_PLACES:-threads}

fail() {
  echo "botrys: $*" >&2
  exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local log
  log=$(mktemp)
  if ! "$@" >"$log" 2>&1; then
    tail -n 50 "$log" >&2
    fail "'$*' failed; the whole log is in $log"
  fi
  rm "$log"
}

as_root() {
  if ((EUID == 0)); then quietly "$@"; else quietly sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing. Other systems bring their own.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=()
  for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# Installs Python packages into an environment of our own, whose programs are in $python.
install_python_packages() {
  if [[ ! -x $python/pip ]]; then
    install_packages python3-venv python3-dev
    quietly python3 -m venv "$deps/python"
  fi
  echo "Making sure that $deps/python has $*"
  quietly "$python/pip" install --no-compile "$@"
}

# Unpacks Kokkos and Kokkos Kernels from Debian's source package, through a sources list of our own.
unpack_debian_kokkos() {
  local work=$1
  mkdir -p "$work"/{lists/partial,cache,parts}
  # shellcheck disable=SC2016  # apt fills in the fields
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' | sort -u >"$work/sources.list"
  local apt=(apt-get -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  "${apt[@]}" update || true # a third party's repository may have no sources
  (cd "$work" && "${apt[@]}" source --download-only trilinos) &&
    tar -xf "$work"/trilinos_*.orig.tar.* -C "$work" --strip-components=2 \
      --wildcards --no-wildcards-match-slash '*/packages/kokkos' '*/packages/kokkos-kernels'
}

# install_from SOURCE [CMAKE_OPTION...] builds a package into .deps.
install_from() {
  quietly cmake -S "$1" -B "$1-build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20 \
    -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_PREFIX="$deps" -DCMAKE_INSTALL_RPATH="$deps/lib" "${@:2}"
  quietly cmake --build "$1-build" --target install
}

# Debian's binary Kokkos has no threads, so we build its source into .deps.
install_kokkos() {
  grep -qsx ID=debian /etc/os-release ||
    fail "CMake found no Kokkos. Get one with 'spack install kokkos +openmp +shared' or" \
      "'conda install -c conda-forge kokkos', and add its prefix to CMAKE_PREFIX_PATH."
  echo "Building Kokkos (OpenMP and Serial) and Kokkos Kernels from Debian's sources into $deps"
  local work=$deps/work
  quietly unpack_debian_kokkos "$work"
  install_from "$work/kokkos" -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON
  install_from "$work/kokkos-kernels" -DKokkosKernels_ADD_DEFAULT_ETI=OFF -DKokkos_ROOT="$deps"
  rm -rf "$work"
}

has_kokkos() {
  local work found=0
  work=$(mktemp -d)
  cmake -S "$root/cmake/probe_kokkos" -B "$work" -G Ninja -DCMAKE_PREFIX_PATH="$deps" &>/dev/null ||
    found=1
  rm -rf "$work"
  return "$found"
}

# configure PRESET [CMAKE_OPTION...] gets what the library needs and configures build/PRESET.
configure() {
  install_packages g++ cmake ninja-build xz-utils libopenblas-dev
  command -v mpicxx >/dev/null || install_packages libopenmpi-dev openmpi-bin
  has_kokkos || install_kokkos
  quietly cmake -S "$root" --preset "$@"
}

# configure_all PRESET [CMAKE_OPTION...] does so for the tests and every optional component too.
configure_all() {
  install_packages libgtest-dev libgmock-dev gfortran libsundials-dev pkg-config
  install_python_packages 'nanobind>=2.9' pytest hypothesis scipy
  configure "$@" -DBOTRYS_ENABLE_{TESTS,C,FORTRAN,PYTHON,SUNDIALS}=ON -DPython_EXECUTABLE="$python/python"
}

# build PRESET [TARGET...]
build() {
  cmake --build "$root/build/$1" --parallel "$(nproc)" --target "${@:2}"
}

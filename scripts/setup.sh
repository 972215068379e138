# shellcheck shell=bash
# Shared by the scripts: installs missing Debian or Ubuntu packages, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

program_packages=(g++ cmake ninja-build ccache libcli11-dev libeigen3-dev libfmt-dev libmuparser-dev
  libssl-dev libyaml-cpp-dev nlohmann-json3-dev)
test_packages=(libbenchmark-dev libgmock-dev libgtest-dev)

# Standard output is kept for results, so everything here goes to standard error.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so the build assumes your system's own: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    if ! dpkg-query --show --showformat='${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed'; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 3
    fi
    as_root=(sudo "${as_root[@]}")
  fi
  echo "Installing with apt-get: ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2 || exit 3
}

# configure PRESET [CMAKE_OPTION...]: shows CMake's output only if it fails.
configure() {
  local log
  if ! log=$(cmake -S "$root" --preset "$@" 2>&1); then
    echo "$log" >&2
    exit 3
  fi
}

# build FOLDER [TARGET]
build() {
  cmake --build "$root/$1" --parallel "$(nproc)" --target "${2:-all}" >&2 || exit 3
}

build_program() {
  install_missing "${program_packages[@]}"
  if [[ ! -f $root/build/build.ninja ]]; then
    echo "Building steel-sweep; the first time takes a few minutes." >&2
    configure default -DSTEEL_SWEEP_TESTS=OFF -DSTEEL_SWEEP_BENCHMARKS=OFF
  fi
  build build steel-sweep
}

# build_all PRESET FOLDER
build_all() {
  install_missing "${program_packages[@]}" "${test_packages[@]}"
  configure "$1" -DSTEEL_SWEEP_WERROR="${STEEL_SWEEP_WERROR:-OFF}"
  build "$2"
}

# Debian's Python can make an environment only with one more package.
ensure_python() {
  python3 -c 'import ensurepip' 2>/dev/null || install_missing python3 python3-venv
}

ensure_engines() {
  if "$root/build/steel-sweep" options mujoco >/dev/null 2>&1; then return; fi
  ensure_python
  "$root/build/steel-sweep" engines install >&2
}

# Debian has no Jolt. Without micromamba, what needs it is left out.
ensure_jolt() {
  [[ ! -d $root/build/peers ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "There is no micromamba to fetch Jolt with, so apps/steel-peers is left out." >&2
    return
  fi
  micromamba create --quiet --yes --prefix "$root/build/peers" --channel conda-forge jolt-physics=5.5.0 >&2
}

# run_tests PRESET FOLDER [CTEST_OPTION...]
run_tests() {
  build_all "$1" "$2"
  ctest --test-dir "$root/$2" --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:3}"
}

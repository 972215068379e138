# shellcheck shell=bash
# Shared by the scripts: installs missing Debian or Ubuntu packages, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# pip would call the same compiler by another name, and ccache would then reuse nothing.
export CXX=${CXX:-c++}

program_packages=(g++ cmake ninja-build ccache libcli11-dev libeigen3-dev libfmt-dev libmuparser-dev
  libjs-chart.js libjs-three libssl-dev libyaml-cpp-dev nlohmann-json3-dev libassimp-dev
  libconsole-bridge-dev libcsv-dev libqhull-dev libtbb-dev libtinyxml2-dev liburdfdom-dev
  libnlopt-dev libutf8proc-dev)
test_packages=(git libbenchmark-dev libboost-context-dev libgmock-dev libgtest-dev locales)

# alone COMMAND...: two scripts may run side by side, and neither apt nor pip can be shared.
alone() {
  (
    flock 9
    "$@"
  ) 9<"$root/scripts/setup.sh"
}

install_missing() {
  alone install_packages "$@"
}

# Standard output is kept for results, so everything here goes to standard error.
install_packages() {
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

# For a program that will run on other machines' GPUs.
build_program_with_cuda() {
  build_program
  configure default -DSTEEL_SWEEP_CUDA=ON
  build build steel-sweep
}

# build_all PRESET FOLDER
build_all() {
  install_missing "${program_packages[@]}" "${test_packages[@]}"
  if [[ $1 == sanitize ]]; then
    install_missing clang
    install_missing "libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev"
  fi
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

ensure_python_tools() {
  ensure_python
  alone install_python_tools
}

install_python_tools() {
  [[ ! -x $root/build/python-tools/bin/auditwheel ]] || return 0
  python3 -m venv "$root/build/python-tools"
  "$root/build/python-tools/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 \
    mypy==2.5.0 playwright==1.66.1 pytest==9.2.0 jsonschema==4.26.0 pyyaml==6.0.5 \
    nanobind==3.1.0 auditwheel==6.8.2 \
    "$(grep ^numpy "$root/python/steel_sweep/worker/requirements.txt")"
}

# from_conda_forge FOLDER PACKAGE...: for what Debian lacks. The folder is under build/.
from_conda_forge() {
  [[ ! -d $root/build/$1 ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to fetch from conda-forge: ${*:2}" >&2
    exit 3
  fi
  micromamba create --quiet --yes --prefix "$root/build/$1" --channel conda-forge "${@:2}" >&2
}

ensure_linters() {
  alone from_conda_forge linters biome=2.4.10 actionlint
}

ensure_peers() {
  install_missing libbullet-dev
  from_conda_forge peers jolt-physics=5.5.0
}

# do_walkthroughs FOLDER: with the program in that folder.
do_walkthroughs() {
  ensure_engines
  ensure_python_tools
  install_missing git
  STEEL_SWEEP_BIN=$1 "$root/build/python-tools/bin/pytest" --quiet -p no:cacheprovider \
    "$root/tests/manual/test_walkthroughs.py"
}

# run_tests PRESET FOLDER [CTEST_OPTION...]
run_tests() {
  build_all "$1" "$2"
  ctest --test-dir "$root/$2" --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:3}"
}

# shellcheck shell=bash
# Sourced by the other scripts. It goes to the repository's root and activates a Python environment:
# the conda environment of environment.yml if that is active, else a virtual environment in .venv
# with what it needs from apt.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_dir=$PWD/build/package
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export PIP_DISABLE_PIP_VERSION_CHECK=1

# A conda base environment, which many shells activate unasked, has no compiler and is left alone.
in_conda() {
  [[ -n ${CONDA_PREFIX:-} && -x $CONDA_PREFIX/bin/c++ ]]
}

# Installs those of the Debian packages that are missing. In conda, environment.yml has done that.
need_packages() {
  if in_conda; then return; fi
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu: create and activate the environment in environment.yml." >&2
    exit 1
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] ||
      missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then return; fi
  if ((EUID != 0)); then as_root=(sudo); fi
  echo "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}"
}

need_python_packages() {
  python3 -m pip install --quiet "$@"
}

# For pip's --no-build-isolation.
need_build_tools() {
  need_python_packages --upgrade pip scikit-build-core pybind11
}

# Sums up the build's output on standard input. Some steps take a minute, so a terminal gets a clock.
show_progress() {
  local line step='fetching and configuring' shown='' start=$SECONDS
  while IFS= read -r -t 1 line || (($? > 128)); do
    if [[ $line =~ ^\ *\[([1-9][0-9]*)/([0-9]+)\] ]]; then
      step="${BASH_REMATCH[1]} of ${BASH_REMATCH[2]} steps done"
    fi
    if [[ -t 1 ]]; then
      printf '\r\e[K  %d:%02d  %s' $(((SECONDS - start) / 60)) $(((SECONDS - start) % 60)) "$step"
    elif [[ $step != "$shown" ]]; then
      echo "  $step"
    fi
    shown=$step
  done
  if [[ -t 1 ]]; then echo; fi
}

# Builds and installs sixdock; the arguments go to pip. The build folder stays, so that a second run
# compiles only what has changed, and so that ctest and clang-tidy can use it.
install_sixdock() {
  need_build_tools
  echo "Building sixdock (a few minutes the first time)"
  mkdir -p "$(dirname "$build_dir")"
  if ! python3 -m pip install --verbose --no-build-isolation \
    --config-settings=build-dir="$build_dir" "$@" 2>&1 | tee "$build_dir.log" | show_progress; then
    cat "$build_dir.log" >&2
    echo "The build failed. Its output, above, is also in $build_dir.log" >&2
    exit 1
  fi
}

need_packages g++ cmake ninja-build python3-dev python3-venv zlib1g-dev libfftw3-dev
if in_conda; then
  build_dir=$PWD/build/package-conda
else
  if [[ ! -x .venv/bin/pip ]]; then
    echo "Making a Python environment in .venv"
    /usr/bin/python3 -m venv .venv
  fi
  # shellcheck source=/dev/null
  source .venv/bin/activate
fi

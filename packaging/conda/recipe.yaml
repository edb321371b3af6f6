# rattler-build build --recipe packaging/conda --channel conda-forge --output-dir build/conda
context:
  version: "0.2.0"
  with_cuda: ${{ cuda_compiler_version != "None" }}
  flavour: ${{ "cuda" ~ cuda_compiler_version | replace(".", "") if with_cuda else "opencl" }}

package:
  name: sixdock
  version: ${{ version }}

source:
  - path: ../..
  # For VkFFT's headers, which conda-forge lacks. The same release as in opencl/CMakeLists.txt.
  - url: https://files.pythonhosted.org/packages/a7/ba/496d661741c7acb224118ce440678ab5a4146aa2b6e337fb9a37a05c3808/pyvkfft-2025.1.1.tar.gz
    sha256: 359648e089cac0e3c82fc685dc7b8a9e1a249b338dcd7c94677d68207c9842bb
    target_directory: pyvkfft

build:
  number: 0
  string: ${{ flavour }}_py${{ python | version_to_buildstring }}_h${{ hash }}_${{ build_number }}
  skip: not linux
  variant:
    # cuFFT is large, so the CUDA variant comes only on request. Neither asks for a driver, which
    # a login node lacks.
    down_prioritize_variant: ${{ 1 if with_cuda else 0 }}
  script:
    env:
      CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
    content:
      - export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT
      - export CMAKE_ARGS="$CMAKE_ARGS -DSIXDOCK_VKFFT_DIR=$SRC_DIR/pyvkfft/src/VkFFT/vkFFT"
      - export CMAKE_ARGS="$CMAKE_ARGS -DSIXDOCK_CUDA=${{ "ON" if with_cuda else "OFF" }}"
      - $PYTHON -m pip install . --verbose --no-deps --no-build-isolation --config-settings=build-dir=build

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - if: with_cuda
      then: ${{ compiler("cuda") }}
    - cmake
    - ninja
  host:
    - python
    - pip
    - scikit-build-core >=0.11
    - pybind11 >=2.13
    - gemmi >=0.7.5
    - zlib
    - fftw
    - ocl-icd
    - opencl-headers
    - if: with_cuda
      then:
        - cuda-version ${{ cuda_compiler_version }}.*
        - cuda-cudart-static
        - libcufft-dev
  run:
    - python
    - numpy >=1.22
    - tqdm >=4.60

tests:
  - python:
      imports: [sixdock]
      pip_check: true
  # The build leaves a back end out without complaint.
  - package_contents:
      site_packages:
        - sixdock/libsixdock_fftw.so
        - sixdock/libsixdock_opencl.so
        - if: with_cuda
          then: sixdock/libsixdock_cuda.so
  - files:
      source: [examples/]
    script:
      - python -c "import sixdock; assert sixdock.__version__ == '${{ version }}'"
      - bash examples/run results
      - sixdock devices | grep '^fftw.*available'

about:
  summary: Exhaustive six-dimensional FFT docking, with the disvis and powerfit commands
  # GPL, because of the fftw plug-in.
  license: Apache-2.0 AND GPL-3.0-or-later${{ " AND LicenseRef-NVIDIA-End-User-License-Agreement" if with_cuda else "" }}
  license_file: [LICENSE, packaging/licenses/]

# All that building and testing sixdock needs, without root.
name: sixdock
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.10
  - pip
  - cxx-compiler
  - cmake
  - ninja
  - scikit-build-core
  - pybind11
  - gemmi>=0.7.5
  - zlib
  - fftw
  - ocl-icd
  - ocl-icd-system
  - opencl-headers
  - numpy
  - tqdm
  - catch2
  - pytest
  - pandas
  - biopython

# `--variant python=3.13`, for one, replaces a line.
python: ["3.12"]
# CUDA 12 still serves the P100 and the V100, and takes g++ up to 14.
cuda_compiler_version: ["None", "12.9"]
cuda_compiler: [cuda-nvcc]
cxx_compiler: [gxx]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.17"]

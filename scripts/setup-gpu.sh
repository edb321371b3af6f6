# shellcheck shell=bash
# Sourced by what builds and tests the GPU back ends; for need_opencl, after setup.sh. None of it
# needs a GPU.

# PoCL takes seconds to compile each new transform.
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$PWD/build/pocl-cache}

need_opencl() {
  need_packages ocl-icd-opencl-dev pocl-opencl-icd
}

# Puts nvcc on PATH. If there is none, a toolkit is made of NVIDIA's wheels for CUDA 13.
need_cuda() {
  if command -v nvcc >/dev/null; then return; fi
  local toolkit=$PWD/build/cuda13/nvidia/cu13
  if [[ ! -e $toolkit/lib64 ]]; then
    python3 -m pip install --quiet --upgrade --target build/cuda13 \
      'cuda-toolkit[nvcc,cccl,cudart,cufft]==13.0.*'
    # The wheels lack the names that a linker looks for.
    ln -sf libcudart.so.13 "$toolkit/lib/libcudart.so"
    ln -sf libcufft.so.12 "$toolkit/lib/libcufft.so"
    ln -s lib "$toolkit/lib64"
  fi
  PATH=$toolkit/bin:$PATH
}

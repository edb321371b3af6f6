option(SIXDOCK_CUDA "Build the cuda back end if nvcc and cuFFT are found" ON)
if(NOT SIXDOCK_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES OFF CACHE STRING "OFF for every kind of GPU that nvcc knows")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 11.8)
endif()
if(NOT CUDAToolkit_FOUND OR NOT TARGET CUDA::cufft)
  message(STATUS "No CUDA Toolkit 11.8 or later: the cuda back end is left out")
  return()
endif()

# Only the kernels go through nvcc. Without the library's flags, they stay C++17.
add_library(cuda_kernels OBJECT kernels.cu)
set_target_properties(cuda_kernels PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden)
target_include_directories(cuda_kernels PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(cuda_kernels PRIVATE --fmad=false -Wno-deprecated-gpu-targets
  $<$<BOOL:${SIXDOCK_WERROR}>:-Werror=all-warnings>
  $<$<STREQUAL:${CMAKE_CUDA_ARCHITECTURES},OFF>:-arch=all-major>)

# The tests link this very object to a stand-in for NVIDIA's libraries.
add_library(cuda_adapter OBJECT driver.cpp)
target_link_libraries(cuda_adapter PUBLIC sixdock_headers)
target_include_directories(cuda_adapter PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(cuda_adapter SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})

sixdock_add_plugin(cuda $<TARGET_OBJECTS:cuda_adapter> $<TARGET_OBJECTS:cuda_kernels>)
target_link_libraries(sixdock_cuda PRIVATE CUDA::cudart_static CUDA::cufft)
# From site-packages/sixdock to cuFFT in NVIDIA's wheels for CUDA 13, in those for 11 and 12, and in
# conda. The toolkit that it was built with comes last.
set_property(TARGET sixdock_cuda APPEND PROPERTY INSTALL_RPATH
  $ORIGIN/../nvidia/cu13/lib $ORIGIN/../nvidia/cufft/lib
  $<$<BOOL:${SIXDOCK_PYTHON}>:$ORIGIN/../../..>)

# The pipeline needs nothing of CUDA or OpenCL, so it is part of the library. The plug-ins in cuda/
# and opencl/ compile its kernels.
target_sources(sixdock PRIVATE any.cpp backend.cpp keeping.cpp)
target_sources(sixdock_cold PRIVATE self_check.cpp)

if(SIXDOCK_TESTS)
  add_executable(time_gpu ${PROJECT_SOURCE_DIR}/benchmarks/time_gpu.cpp)
  target_link_libraries(time_gpu PRIVATE sixdock)
endif()

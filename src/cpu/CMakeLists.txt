target_sources(sixdock_hot PRIVATE
  backend.cpp
  density/plan.cpp
  fft/correlator.cpp
  fft/line.cpp
  fft/real.cpp
  interaction/boxes.cpp
  interaction/finder.cpp
  interaction/plan.cpp
  interaction/receptor.cpp
  scored/plan.cpp)

# One more build of the kernels, with the given compiler flags.
function(sixdock_add_kernels name lanes)
  set(target sixdock_kernels_${name})
  add_library(${target} OBJECT kernels/kernels.cpp kernels/map_kernels.cpp)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE
    SIXDOCK_INSTRUCTION_SET=${name} SIXDOCK_LANES=${lanes}
    SIXDOCK_KERNELS=${name}_kernels SIXDOCK_MAP_KERNELS=${name}_map_kernels)
  # Optimised in every build type: the butterflies rely on unrolling and constant folding. With
  # sanitizers that takes many minutes to compile.
  target_compile_options(${target} PRIVATE
    $<IF:$<CONFIG:Sanitized>,-Og,-O2> -fno-math-errno -Wno-psabi ${ARGN})
  target_sources(sixdock PRIVATE $<TARGET_OBJECTS:${target}>)
  add_dependencies(sixdock ${target})
endfunction()

set_source_files_properties(kernels/kernels.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
set_source_files_properties(kernels/map_kernels.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
sixdock_add_kernels(portable 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  sixdock_add_kernels(avx2 8 ${avx2})
  sixdock_add_kernels(avx512 16 ${avx2} -mavx512f -mavx512dq)
endif()
if(SIXDOCK_TESTS)
  sixdock_add_kernels(portable16 16)
  target_compile_definitions(sixdock_hot PRIVATE SIXDOCK_HAS_PORTABLE16)
endif()

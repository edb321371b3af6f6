set(CMAKE_UNITY_BUILD OFF)  # Each file has helpers of its own, under the same short names.

find_package(Catch2 REQUIRED)
if(Catch2_VERSION VERSION_LESS 3)
  file(CONFIGURE OUTPUT main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(catch_main STATIC ${CMAKE_CURRENT_BINARY_DIR}/main.cpp)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  target_compile_options(catch_main PRIVATE -O0)
else()
  add_library(catch_main ALIAS Catch2::Catch2WithMain)
endif()

# Each folder here is one test program.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder ${entries})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE sixdock catch_main)
    target_include_directories(test_${folder} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(test_${folder} PRIVATE -O1)
    add_test(NAME ${folder} COMMAND test_${folder} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()

if(TARGET sixdock_fftw)
  foreach(program test_backends test_library)
    add_dependencies(${program} sixdock_fftw)
    target_compile_definitions(${program} PRIVATE SIXDOCK_HAS_FFTW)
  endforeach()
endif()

add_subdirectory(gpu/stand_in)

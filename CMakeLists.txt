cmake_minimum_required(VERSION 3.20)
file(STRINGS include/sixdock/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(sixdock VERSION ${version} LANGUAGES CXX)

option(SIXDOCK_TESTS "Build the C++ tests (needs Catch2)" OFF)
option(SIXDOCK_PYTHON "Build the Python module (needs pybind11)" OFF)
option(SIXDOCK_FUZZ "Build the fuzz targets (needs clang and libFuzzer)" OFF)
option(SIXDOCK_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Plug-ins are found beside the binary that holds the library.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Warnings take time to find, and are of use only to a developer.
if(SIXDOCK_TESTS OR SIXDOCK_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
endif()
if(SIXDOCK_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

include(GNUInstallDirs)
# A Python package is installed without the C++ library, which `--component cpp` then asks for.
set(cpp_component COMPONENT cpp)
if(SIXDOCK_PYTHON)
  list(APPEND cpp_component EXCLUDE_FROM_ALL)
endif()
set(plugin_folder ${CMAKE_INSTALL_LIBDIR}/sixdock)
option(SIXDOCK_REMEMBER_LIBRARIES "Installed plug-ins look for libraries where the build found them" ON)

find_package(Threads REQUIRED)

# The headers alone: all that a plug-in needs.
add_library(sixdock_headers INTERFACE)
target_include_directories(sixdock_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(sixdock_headers INTERFACE cxx_std_20)
# Fused multiply-adds would make grids and shells differ between processors.
target_compile_options(sixdock_headers INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

add_library(sixdock STATIC)
add_library(sixdock::sixdock ALIAS sixdock)
target_link_libraries(sixdock PUBLIC sixdock_headers Threads::Threads)
target_include_directories(sixdock PRIVATE ${PROJECT_SOURCE_DIR}/src)
# g++ 12 sees an overlap that is not there in "text" + std::string.
target_compile_options(sixdock PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# What an installation looks for on behalf of its users.
set_property(TARGET sixdock PROPERTY FIND_DEPENDENCIES "find_dependency(Threads)\n")

# All that the Python package holds.
add_custom_target(sixdock_package)

# A back end that is opened on first use: target sixdock_NAME, file libsixdock_NAME.so.
function(sixdock_add_plugin name)
  add_library(sixdock_${name} MODULE ${ARGN})
  target_link_libraries(sixdock_${name} PRIVATE sixdock_headers)
  target_include_directories(sixdock_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(sixdock_${name} PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ${SIXDOCK_REMEMBER_LIBRARIES})
  install(TARGETS sixdock_${name} LIBRARY DESTINATION ${plugin_folder} ${cpp_component})
  if(SIXDOCK_PYTHON)
    add_dependencies(sixdock_package sixdock_${name})
    install(TARGETS sixdock_${name} LIBRARY DESTINATION sixdock)
  endif()
endfunction()

include(cmake/build_time.cmake)
add_subdirectory(src)
sixdock_unite_by_folder()
add_subdirectory(cuda)
add_subdirectory(opencl)
include(cmake/install.cmake)

if(SIXDOCK_PYTHON)
  add_subdirectory(python)
endif()

if(SIXDOCK_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
  # For clang-tidy. The test builds it against an installation.
  add_executable(example EXCLUDE_FROM_ALL examples/cpp/main.cpp)
  target_link_libraries(example PRIVATE sixdock)
  add_executable(example_check EXCLUDE_FROM_ALL examples/cpp/check.cpp)
  target_link_libraries(example_check PRIVATE sixdock)
  add_executable(example_screen EXCLUDE_FROM_ALL examples/cpp/screen.cpp)
  target_link_libraries(example_screen PRIVATE sixdock)
endif()
if(SIXDOCK_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

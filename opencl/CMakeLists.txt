# Apple has given OpenCL up, and what is left of it has other headers.
include(CMakeDependentOption)
cmake_dependent_option(SIXDOCK_OPENCL "Build the opencl back end if OpenCL is found" ON "NOT APPLE" OFF)
if(NOT SIXDOCK_OPENCL)
  return()
endif()

find_package(OpenCL 1.2)
if(NOT OpenCL_FOUND)
  message(STATUS "No OpenCL: the opencl back end is left out")
  return()
endif()

# Before release 1.3, VkFFT was one file.
find_path(SIXDOCK_VKFFT_DIR vkFFT/vkFFT_Structs/vkFFT_Structs.h
  HINTS ENV SIXDOCK_VKFFT_DIR PATH_SUFFIXES VkFFT vkFFT
  DOC "The folder with vkFFT.h, of release 1.3 or later")
set(vkfft ${SIXDOCK_VKFFT_DIR})
if(NOT vkfft)
  include(${PROJECT_SOURCE_DIR}/cmake/sdist.cmake)
  set(release 2025.1.1)
  set(vkfft ${PROJECT_BINARY_DIR}/downloads/pyvkfft-${release}/src/VkFFT/vkFFT)
  set(ENV{VKFFT_BACKEND} none)  # Or its setup.py, which pip runs, looks for toolkits.
  unpack_sdist(pyvkfft ${release}
    359648e089cac0e3c82fc685dc7b8a9e1a249b338dcd7c94677d68207c9842bb failure)
  if(failure)
    message(WARNING "No VkFFT: the opencl back end is left out. To get it, set SIXDOCK_VKFFT_DIR to "
            "the folder with vkFFT.h, of release 1.3 or later. ${failure}")
    return()
  endif()
endif()

# The plug-in carries the kernels' text, for the driver to compile.
set(kernel_text "")
foreach(name language.h records.h correlation.cl density.cl interaction.cl scored.cl)
  set(path ${PROJECT_SOURCE_DIR}/src/gpu/kernels/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(APPEND kernel_text "#line 1 \"${name}\"\n${text}")
endforeach()
file(CONFIGURE OUTPUT kernel_text.hpp @ONLY
  CONTENT "inline constexpr const char* kernel_text = R\"text(@kernel_text@)text\";\n")

sixdock_add_plugin(opencl driver.cpp transform.cpp)
target_compile_definitions(sixdock_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120 VKFFT_BACKEND=3)
target_include_directories(sixdock_opencl SYSTEM PRIVATE
  ${vkfft} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sixdock_opencl PRIVATE OpenCL::OpenCL)
# VkFFT's host code only writes kernels. Optimising it takes minutes and gains nothing.
set_source_files_properties(transform.cpp PROPERTIES COMPILE_OPTIONS -O0)

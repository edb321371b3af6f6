# Defines the target sixdock_gemmi: gemmi, and zlib for gzipped input. Each is the system's if that
# will do, and otherwise comes from gemmi's source distribution, which carries zlib's reading half.
# What is built here becomes part of libsixdock.a; the rest, an installation asks its users for.

set(SIXDOCK_GEMMI_SOURCE "$ENV{SIXDOCK_GEMMI_SOURCE}" CACHE PATH
    "An unpacked source distribution of gemmi, for builds without a package index")

set(gemmi_pinned_version 0.7.5)
set(gemmi_pinned_sha256 3328f26c8a8a0ef6a7fc8bb28e167818e324e4239dd4197d6b6066ae2b6315fe)

include(${CMAKE_CURRENT_LIST_DIR}/sdist.cmake)

function(get_gemmi_source result)
  if(SIXDOCK_GEMMI_SOURCE)
    set(source ${SIXDOCK_GEMMI_SOURCE})
  else()
    set(source ${PROJECT_BINARY_DIR}/downloads/gemmi-${gemmi_pinned_version})
    unpack_sdist(gemmi ${gemmi_pinned_version} ${gemmi_pinned_sha256} failure)
    if(failure)
      message(FATAL_ERROR "Install gemmi 0.7 or later, or unpack gemmi-${gemmi_pinned_version}.tar.gz "
              "and set SIXDOCK_GEMMI_SOURCE to its folder. ${failure}")
    endif()
  endif()
  if(NOT EXISTS ${source}/src/pdb.cpp)
    message(FATAL_ERROR "${source} does not hold gemmi's source: check SIXDOCK_GEMMI_SOURCE")
  endif()
  set(${result} ${source} PARENT_SCOPE)
endfunction()

add_library(sixdock_gemmi INTERFACE)

function(embed target)
  target_link_libraries(sixdock_gemmi INTERFACE ${target})
  target_sources(sixdock_gemmi INTERFACE $<TARGET_OBJECTS:${target}>)
endfunction()

# The arguments after the target are find_dependency's.
function(depend_on target)
  target_link_libraries(sixdock_gemmi INTERFACE ${target})
  target_link_libraries(sixdock PRIVATE ${target})
  list(JOIN ARGN " " arguments)
  set_property(TARGET sixdock APPEND_STRING PROPERTY FIND_DEPENDENCIES
    "find_dependency(${arguments})\n")
endfunction()

find_package(ZLIB QUIET)
if(ZLIB_FOUND AND NOT SIXDOCK_GEMMI_SOURCE)
  find_package(gemmi CONFIG QUIET)
endif()

if(gemmi_FOUND AND gemmi_VERSION VERSION_GREATER_EQUAL 0.7)
  message(STATUS "gemmi: ${gemmi_VERSION}, from ${gemmi_DIR}")
  # Conda's gemmi needs the libstdc++ that lies beside it, when linking and when running.
  get_target_property(library gemmi::gemmi_cpp LOCATION)
  cmake_path(GET library PARENT_PATH folder)
  depend_on(gemmi::gemmi_cpp gemmi ${gemmi_VERSION} EXACT CONFIG HINTS "\"${gemmi_DIR}\"")
  target_link_options(sixdock INTERFACE -L${folder} LINKER:-rpath,${folder})
else()
  get_gemmi_source(source)
  message(STATUS "gemmi: built from ${source}")
  # The PDB reader and what it calls; the CIF parser is all in headers.
  set(files pdb.cpp polyheur.cpp resinfo.cpp symmetry.cpp)
  list(TRANSFORM files PREPEND ${source}/src/)
  add_library(gemmi_pdb OBJECT ${files})
  set_target_properties(gemmi_pdb PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(gemmi_pdb SYSTEM PUBLIC ${source}/include)
  target_compile_options(gemmi_pdb PRIVATE -w -O1)
  # In a namespace of its own, so that a program may also use any other release of gemmi.
  target_compile_definitions(gemmi_pdb PUBLIC gemmi=sixdock_gemmi)
  embed(gemmi_pdb)
  # Only writing mmCIF needs these, and optimising them would take longer than it could ever save.
  set(files mmcif.cpp to_mmcif.cpp to_pdb.cpp sprintf.cpp)
  list(TRANSFORM files PREPEND ${source}/src/)
  add_library(gemmi_mmcif OBJECT ${files})
  set_target_properties(gemmi_mmcif PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(gemmi_mmcif PRIVATE gemmi_pdb)
  target_compile_options(gemmi_mmcif PRIVATE -w -O0)
  embed(gemmi_mmcif)
endif()

if(ZLIB_FOUND)
  depend_on(ZLIB::ZLIB ZLIB)
else()
  message(STATUS "zlib: built from gemmi's copy")
  file(GLOB files ${source}/third_party/zlib/*.c)
  # As C++, so that no C compiler is needed.
  set_source_files_properties(${files} PROPERTIES LANGUAGE CXX)
  add_library(gemmi_zlib OBJECT ${files})
  set_target_properties(gemmi_zlib PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(gemmi_zlib SYSTEM PUBLIC ${source}/third_party/zlib)
  target_compile_definitions(gemmi_zlib PUBLIC Z_HAVE_UNISTD_H
                             PRIVATE NO_GZCOMPRESS DYNAMIC_CRC_TABLE HAVE_VSNPRINTF)
  target_compile_options(gemmi_zlib PRIVATE -w)
  embed(gemmi_zlib)
endif()

# What keeps a first build short.

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)  # No limit.

# The library's sources are optimised as far as it pays. Add each to one of these targets:
#   sixdock_hot   -O3  loops over all the points of a grid
#   sixdock       -O2
#   sixdock_cold  -O1  what takes no noticeable part of a run
target_compile_options(sixdock PRIVATE $<$<CONFIG:Release>:-O2>)
foreach(part sixdock_hot sixdock_cold)
  add_library(${part} OBJECT)
  target_link_libraries(${part} PRIVATE sixdock_headers)
  target_include_directories(${part} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_sources(sixdock PRIVATE $<TARGET_OBJECTS:${part}>)
  add_dependencies(sixdock ${part})
endforeach()
# Nothing reads errno after a root, and without it loops over roots are vectorised.
target_compile_options(sixdock_hot PRIVATE -fno-math-errno)
target_compile_options(sixdock_cold PRIVATE $<$<CONFIG:Release>:-O1>)

# Most of a source's time goes on the headers and templates that it shares with its neighbours. So
# pip sets CMAKE_UNITY_BUILD, which compiles a target's sources as one file; for the target
# `sixdock`, one for each folder of src/. Sources that are compiled together must not define the
# same name, even in an unnamed namespace. A source with flags of its own is compiled alone.
function(sixdock_unite_by_folder)
  set_target_properties(sixdock PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources sixdock SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src OUTPUT_VARIABLE path)
    set(folder src)
    if(path MATCHES "^([^/]+)/")
      set(folder ${CMAKE_MATCH_1})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

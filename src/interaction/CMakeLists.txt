# What back ends feed with complexes. The fftw plug-in has its own copy.
add_library(sixdock_analyser OBJECT analyser.cpp)
target_link_libraries(sixdock_analyser PRIVATE sixdock_headers)
target_include_directories(sixdock_analyser PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(sixdock_analyser PRIVATE -fno-math-errno -Wno-psabi)
add_dependencies(sixdock sixdock_analyser)
target_sources(sixdock PRIVATE $<TARGET_OBJECTS:sixdock_analyser>)

target_sources(sixdock_hot PRIVATE docking/packing.cpp)
target_sources(sixdock PRIVATE
  files.cpp inputs.cpp partial.cpp result.cpp docking/atom_weights.cpp docking/docker.cpp
  docking/scan_setup.cpp listing/clusters.cpp listing/complexes.cpp sets/drop.cpp)

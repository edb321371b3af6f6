set(sources clusters.cpp complexes.cpp dropping.cpp files.cpp findings.cpp inputs.cpp
  verdicts.cpp)
target_sources(sixdock PRIVATE ${sources})
# g++ 12 sees an overlap that is not there in "text" + std::string.
set_source_files_properties(${sources} TARGET_DIRECTORY sixdock
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

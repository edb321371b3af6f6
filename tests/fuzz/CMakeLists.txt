# The library's sources again, instrumented, and without the back ends, which no parser calls.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  ${src}/fit/*.cpp ${src}/formats/*.cpp ${src}/interaction/*.cpp ${src}/judge/*.cpp
  ${src}/links/*.cpp ${src}/output/*.cpp ${src}/rigid/*.cpp ${src}/structure/*.cpp)
add_library(fuzzed STATIC ${sources}
  ${src}/os/linux.cpp ${src}/resources.cpp ${src}/rotations/rotations.cpp ${src}/work.cpp)
target_include_directories(fuzzed PUBLIC ${src})
target_link_libraries(fuzzed PUBLIC sixdock_headers sixdock_gemmi)
target_compile_definitions(fuzzed PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(fuzzed PUBLIC
  -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)

add_custom_target(fuzzers)
file(GLOB targets CONFIGURE_DEPENDS *.cpp)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed)
  add_dependencies(fuzzers fuzz_${name})
endforeach()

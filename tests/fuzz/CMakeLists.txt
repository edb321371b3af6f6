# The library is instrumented, all but its kernels, which no parser calls.
set(instruments -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  -D_GLIBCXX_ASSERTIONS)
foreach(part sixdock sixdock_hot sixdock_cold)
  target_compile_options(${part} PRIVATE ${instruments})
endforeach()

add_custom_target(fuzzers)
file(GLOB targets CONFIGURE_DEPENDS *.cpp)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(fuzz_${name} PRIVATE ${instruments})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
  target_link_libraries(fuzz_${name} PRIVATE sixdock sixdock_gemmi)
  add_dependencies(fuzzers fuzz_${name})
endforeach()

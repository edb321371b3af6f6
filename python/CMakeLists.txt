find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
# NO_EXTRAS: link-time optimisation would slow the build and speed up nothing.
pybind11_add_module(_core MODULE NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE sixdock)
# The work is done in the library, and pybind11's templates are slow to optimise.
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O1>)
install(TARGETS _core LIBRARY DESTINATION sixdock)
add_dependencies(sixdock_package _core)
# The module's types are read from the module itself, wherever a plain Python can load it.
if(NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_custom_command(TARGET _core POST_BUILD VERBATIM COMMAND Python::Interpreter
    ${PROJECT_SOURCE_DIR}/cmake/write_stub.py $<TARGET_FILE:_core> _core.pyi)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION sixdock)
endif()
install(FILES ${PROJECT_SOURCE_DIR}/containers/grid-job.sh DESTINATION sixdock)

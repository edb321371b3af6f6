# The C++ library, for find_package(sixdock). Nothing in it names the prefix, so it may be moved.
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sixdock)

# The library is static, so it is the user's program that has to know where the plug-ins are.
cmake_path(ABSOLUTE_PATH plugin_folder BASE_DIRECTORY $<INSTALL_PREFIX> OUTPUT_VARIABLE run_path)
target_link_options(sixdock INTERFACE $<INSTALL_INTERFACE:LINKER:-rpath,${run_path}>)

set_target_properties(sixdock_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS sixdock sixdock_headers EXPORT sixdock
  ARCHIVE ${cpp_component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/sixdock TYPE INCLUDE ${cpp_component})
install(DIRECTORY packaging/licenses TYPE DOC ${cpp_component})
install(FILES LICENSE TYPE DOC ${cpp_component})
install(EXPORT sixdock NAMESPACE sixdock:: FILE sixdock-targets.cmake
  DESTINATION ${config_folder} ${cpp_component})

get_target_property(find_dependencies sixdock FIND_DEPENDENCIES)
file(CONFIGURE OUTPUT cmake/sixdock-config.cmake @ONLY CONTENT [[
include(CMakeFindDependencyMacro)
@find_dependencies@
include("${CMAKE_CURRENT_LIST_DIR}/sixdock-targets.cmake")
]])
write_basic_package_version_file(cmake/sixdock-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/cmake/ DESTINATION ${config_folder} ${cpp_component})

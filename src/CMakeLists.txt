target_sources(sixdock_cold PRIVATE backbone.cpp backends.cpp resources.cpp)
target_link_libraries(sixdock PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(cpu)
add_subdirectory(fftw)
add_subdirectory(formats)
add_subdirectory(gpu)
add_subdirectory(interaction)
add_subdirectory(rotations)

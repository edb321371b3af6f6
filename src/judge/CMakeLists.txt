add_subdirectory(links)
target_sources(sixdock_cold PRIVATE fit.cpp)

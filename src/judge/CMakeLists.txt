add_subdirectory(links)
target_sources(sixdock_cold PRIVATE fit.cpp)
target_sources(sixdock_cold PRIVATE screen.cpp screen_scores.cpp)

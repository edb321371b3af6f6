add_subdirectory(links)
target_sources(sixdock_cold PRIVATE fit.cpp odds.cpp refinement.cpp screen.cpp screen_scores.cpp
  superposition.cpp)

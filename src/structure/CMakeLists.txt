target_sources(sixdock PRIVATE neighbours.cpp predictions.cpp)
target_sources(sixdock_cold PRIVATE backbone.cpp)

target_sources(sixdock PRIVATE pseudo_atoms.cpp transformed.cpp)
target_sources(sixdock_cold PRIVATE files.cpp superpose.cpp)

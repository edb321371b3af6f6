target_sources(sixdock PRIVATE rotations.cpp)

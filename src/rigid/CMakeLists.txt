target_sources(sixdock_hot PRIVATE clashes.cpp interpolated_map.cpp points.cpp)
target_sources(sixdock PRIVATE merging.cpp rmsd_space.cpp shape.cpp)

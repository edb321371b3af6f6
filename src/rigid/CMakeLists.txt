target_sources(sixdock_hot PRIVATE posed_reader.cpp)
target_sources(sixdock PRIVATE clashes.cpp merging.cpp rmsd_space.cpp shape.cpp)

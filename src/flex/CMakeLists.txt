target_sources(sixdock PRIVATE
  atoms.cpp density.cpp minimiser.cpp outcome.cpp quality.cpp refine.cpp repulsion.cpp
  restraints.cpp start.cpp target.cpp)

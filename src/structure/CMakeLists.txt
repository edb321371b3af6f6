target_sources(sixdock PRIVATE accessibility.cpp clashes.cpp neighbours.cpp predictions.cpp)
target_sources(sixdock_cold PRIVATE
  atom_index.cpp backbone.cpp chains.cpp residue_kinds.cpp solvent.cpp)

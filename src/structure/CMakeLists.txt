target_sources(sixdock PRIVATE accessibility.cpp clashes.cpp neighbours.cpp plddt.cpp trace.cpp)
target_sources(sixdock_cold PRIVATE
  atom_index.cpp backbone.cpp chains.cpp pae.cpp residue_kinds.cpp solvent.cpp)

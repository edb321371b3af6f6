include(${PROJECT_SOURCE_DIR}/cmake/gemmi.cmake)

# Maps and partial results run to gigabytes; structures and restraints do not.
target_sources(sixdock_hot PRIVATE
  files.cpp map.cpp map_writer.cpp mrc.cpp partial_bytes.cpp text.cpp xplor.cpp)
target_sources(sixdock_cold PRIVATE
  atom_index.cpp
  link_table.cpp
  links.cpp
  mmcif.cpp
  pdb.cpp
  restraints.cpp
  selection.cpp
  structure.cpp
  tbl.cpp)

foreach(target sixdock sixdock_hot sixdock_cold)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:sixdock_gemmi>)
endforeach()

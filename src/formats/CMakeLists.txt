include(${PROJECT_SOURCE_DIR}/cmake/gemmi.cmake)

# Maps and partial results run to gigabytes; structures and restraints do not.
target_sources(sixdock_hot PRIVATE
  files.cpp map.cpp map_writer.cpp mrc.cpp mrc_bytes.cpp partial_bytes.cpp text.cpp xplor.cpp)
target_sources(sixdock_cold PRIVATE
  byte_source.cpp
  elements.cpp
  fasta.cpp
  link_cells.cpp
  link_columns.cpp
  link_header.cpp
  link_table.cpp
  mmcif.cpp
  mmcif_writer.cpp
  pdb.cpp
  pdb_numbers.cpp
  residue_ranges.cpp
  restraint_columns.cpp
  restraints.cpp
  selection.cpp
  structure.cpp
  tbl.cpp)

foreach(target sixdock sixdock_hot sixdock_cold)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:sixdock_gemmi>)
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/gemmi.cmake)

target_sources(sixdock PRIVATE
  atom_index.cpp files.cpp map.cpp mmcif.cpp mrc.cpp pdb.cpp restraints.cpp structure.cpp xplor.cpp)
target_sources(sixdock PRIVATE map_writer.cpp partial_bytes.cpp)
target_sources(sixdock PRIVATE link_table.cpp links.cpp selection.cpp tbl.cpp)
target_link_libraries(sixdock PRIVATE $<BUILD_INTERFACE:sixdock_gemmi>)

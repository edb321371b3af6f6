target_sources(sixdock_hot PRIVATE
  likelihood.cpp low_pass.cpp masks.cpp score.cpp spectrum.cpp envelope.cpp prepared_map.cpp
  template.cpp validation.cpp whitened_map.cpp assembly/sampler.cpp)
target_sources(sixdock PRIVATE
  candidates.cpp confidence.cpp constraints.cpp funnel.cpp map_statistics.cpp
  map_tools.cpp refine.cpp rigid_body.cpp scan_setup.cpp
  search.cpp domains.cpp fsc.cpp voxel_size.cpp
  assembly/footprint.cpp assembly/posterior.cpp screen/parts.cpp
  symmetry/groups.cpp symmetry/mates.cpp)
target_sources(sixdock_cold PRIVATE
  calibration.cpp files.cpp fit.cpp links.cpp
  screen/files.cpp screen/record.cpp screen/screen.cpp screen/screener.cpp
  assembly/assemble.cpp assembly/builder.cpp assembly/partial_assembly.cpp assembly/pool.cpp
  assembly/names.cpp assembly/parts.cpp assembly/placements.cpp assembly/task.cpp
  domain_placer.cpp flexible.cpp together.cpp
  symmetry/find.cpp symmetry/find_helix.cpp symmetry/find_point_group.cpp
  symmetry/self_correlation.cpp)

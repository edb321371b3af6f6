target_sources(sixdock_hot PRIVATE low_pass.cpp)
target_sources(sixdock PRIVATE
  candidates.cpp confidence.cpp constraints.cpp envelope.cpp funnel.cpp map_statistics.cpp
  map_tools.cpp masks.cpp prepared_map.cpp refine.cpp rigid_body.cpp scan_setup.cpp score.cpp
  search.cpp domains.cpp fsc.cpp neighbours.cpp predictions.cpp validation.cpp)
target_sources(sixdock_cold PRIVATE
  assemble.cpp beam_search.cpp files.cpp fit.cpp links.cpp partial_assembly.cpp screen.cpp
  domain_placer.cpp flexible.cpp together.cpp)

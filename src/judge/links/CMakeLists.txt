target_sources(sixdock PRIVATE by_sets.cpp candidates.cpp kept_set.cpp random_pairs.cpp)
target_sources(sixdock_cold PRIVATE by_counts.cpp link_ends.cpp report.cpp)

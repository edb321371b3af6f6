target_sources(sixdock PRIVATE by_sets.cpp candidates.cpp kept_set.cpp random_pairs.cpp)
target_sources(sixdock_cold PRIVATE by_counts.cpp check.cpp network.cpp link_ends.cpp assessment.cpp)

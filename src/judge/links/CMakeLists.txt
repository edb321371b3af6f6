target_sources(sixdock PRIVATE by_poses.cpp likely_poses.cpp posterior.cpp random_pairs.cpp)
target_sources(sixdock_cold PRIVATE by_counts.cpp check.cpp network.cpp link_ends.cpp
  link_priors.cpp assessment.cpp)

target_sources(sixdock PRIVATE alignment.cpp check.cpp solvent_paths.cpp)
target_sources(sixdock_cold PRIVATE
  copies.cpp evidence.cpp files.cpp mapping.cpp names.cpp network.cpp pair_bytes.cpp
  peptide_order.cpp restraints.cpp row_store.cpp sequences.cpp table.cpp)

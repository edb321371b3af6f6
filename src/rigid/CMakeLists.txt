target_sources(sixdock_hot PRIVATE field.cpp)

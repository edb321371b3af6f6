target_sources(sixdock_cold PRIVATE csv.cpp file_list.cpp folder_lock.cpp move.cpp result_files.cpp)

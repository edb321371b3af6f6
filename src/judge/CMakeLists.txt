add_subdirectory(links)

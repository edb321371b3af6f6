cmake_minimum_required(VERSION 3.20)
project(count_complexes LANGUAGES CXX)

find_package(sixdock 0.1 REQUIRED)
add_executable(count_complexes main.cpp)
target_link_libraries(count_complexes PRIVATE sixdock::sixdock)
add_executable(screen_models screen.cpp)
target_link_libraries(screen_models PRIVATE sixdock::sixdock)

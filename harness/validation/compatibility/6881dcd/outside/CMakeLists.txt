cmake_minimum_required(VERSION 3.25)
project(outside CXX)

find_package(locbench REQUIRED)
add_executable(outside main.cpp)
target_link_libraries(outside PRIVATE locbench::layouts)

add_subdirectory(json)
add_subdirectory(front_end)
add_subdirectory(input)

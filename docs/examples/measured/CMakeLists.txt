cmake_minimum_required(VERSION 3.25)
project(measured CXX)

set(LOCBENCH_URL "" CACHE STRING "A git URL of locbench. Without one, the installed package is used")
set(LOCBENCH_TAG main CACHE STRING "A tag or a commit")
if(LOCBENCH_URL)
  include(FetchContent)
  FetchContent_Declare(locbench GIT_REPOSITORY ${LOCBENCH_URL} GIT_TAG ${LOCBENCH_TAG})
  FetchContent_MakeAvailable(locbench)
else()
  find_package(locbench REQUIRED)
endif()

locbench_add_bench(my-bench LAYOUT ../start_width.hpp)

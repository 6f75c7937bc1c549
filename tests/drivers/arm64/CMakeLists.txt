# Only the library and its small cases, so that scripts/test-arm64 has few packages to unpack.
cmake_minimum_required(VERSION 4.4)
project(small_cases LANGUAGES C CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(root ${PROJECT_SOURCE_DIR}/../../..)
add_subdirectory(${root} texel)
add_subdirectory(${root}/app/reference reference)

find_package(GTest REQUIRED)
add_executable(small_cases ${root}/tests/engine/simulated_test.cpp)
target_include_directories(small_cases PRIVATE ${root}/tests)
target_link_libraries(small_cases PRIVATE texel_reference texel GTest::gmock_main)

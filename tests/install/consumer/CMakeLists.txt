cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(texel 0.2 REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE texel::texel)
add_executable(files files.cpp)
target_link_libraries(files PRIVATE texel::io)

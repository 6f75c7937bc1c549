cmake_minimum_required(VERSION 3.22)
project(texel VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Scale, zoom and filter images with OpenCL")

option(TEXEL_BUILD_PROGRAM "Build the texel command, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(TEXEL_BUILD_TESTS "Build the tests" OFF)
option(TEXEL_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)
set(TEXEL_PEERS "" CACHE PATH "Build the benchmarks against the peers in this folder")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${TEXEL_WARNINGS_AS_ERRORS}>:-Werror>)

include(GNUInstallDirs)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(app)

if(TEXEL_PEERS)
  add_subdirectory(bench/memory)
endif()

if(TEXEL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench/device)
endif()

if(PROJECT_IS_TOP_LEVEL AND TEXEL_BUILD_PROGRAM)
  include(cmake/packages.cmake)
endif()

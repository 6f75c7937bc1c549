cmake_minimum_required(VERSION 4.4)
project(texel VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Scale, zoom and filter images with OpenCL")

option(TEXEL_BUILD_PROGRAM "Build the texel command, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(TEXEL_BUILD_PYTHON "Build the Python package, for an interpreter that has nanobind" OFF)
option(TEXEL_BUILD_TESTS "Build the tests" OFF)
set(TEXEL_SANITIZE "" CACHE STRING "The folder that ASan and UBSan check: app or app/codec")
set(TEXEL_PEERS "" CACHE PATH "Build the benchmarks against the peers in this folder")

# Clang serves for the fuzzers, and cross compilers lag behind.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16
   AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "texel needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# Nothing replaces our functions at load time, so they may be inlined though they are exported.
add_compile_options(-fno-semantic-interposition)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  include(cmake/runtime.cmake)
endif()

include(GNUInstallDirs)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# These modules need OpenCV or MPI, so each has a .deb of its own, texel-NAME.
set(TEXEL_SEPARATE_MODULES baseline bmp mpi window)

if(TEXEL_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()
function(texel_sanitize_if_asked)
  if(CMAKE_CURRENT_SOURCE_DIR STREQUAL ${PROJECT_SOURCE_DIR}/${TEXEL_SANITIZE})
    # The checks left out would double the time to compile.
    add_compile_options(-O0 -g1 -UNDEBUG -fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-sanitize=null,alignment,vptr,pointer-overflow)
  endif()
endfunction()

add_subdirectory(app)

if(TEXEL_BUILD_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  add_subdirectory(python)
endif()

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

find_package(GTest REQUIRED)

# Optimising the tests themselves takes minutes, and they spend their time in texel and the driver.
add_compile_options(-O0)

set(test_environment
  GTEST_BRIEF=1
  # PoCL's handler would hide a division by zero in our host code.
  POCL_SIGFPE_HANDLER=0
  # The user's own tuning would change what `auto` runs. Programs also compile sooner with no cache.
  TEXEL_CACHE_DIR=/dev/null
  # LLVM swaps the signal stack, which ASan then fails to free. Status 1 would pass for texel's own.
  # With ASan's usual quarantine, the driver's compiler spends its time on fresh pages.
  ASAN_OPTIONS=use_sigaltstack=0:exitcode=99:quarantine_size_mb=16:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/overreads.txt
  UBSAN_OPTIONS=exitcode=99
  TSAN_OPTIONS=exitcode=99
  LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt)

function(texel_add_run name)
  add_test(NAME ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}")
endfunction()

add_custom_target(test_programs)

# One program per folder of tests, which ctest runs whole: starting OpenCL once per case is slow.
function(texel_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILTER" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE texel_internal GTest::gmock_main ${arg_LIBRARIES})
  add_dependencies(test_${name} texel_io_modules)
  add_dependencies(test_programs test_${name})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  texel_add_run(${name} COMMAND test_${name} --gtest_filter=*${arg_FILTER})
endfunction()

find_program(OCLGRIND oclgrind)
if(NOT OCLGRIND)
  message(WARNING "Oclgrind is not installed, so no test checks the kernels' bounds and races")
endif()

# Runs a command under Oclgrind, which only prints what it finds.
function(texel_add_simulated_run name)
  if(OCLGRIND)
    texel_add_run(${name} COMMAND ${OCLGRIND} --data-races --check-api ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS kernels FAIL_REGULAR_EXPRESSION
      "Invalid |exceeds|data race|Work-group divergence|Oclgrind - |OCLGRIND FATAL")
  endif()
endfunction()

add_subdirectory(engine)
add_subdirectory(jpeg)
add_subdirectory(batch)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(fuzz)
add_subdirectory(codec)
add_subdirectory(learn)
add_subdirectory(listing)
add_subdirectory(view)
add_subdirectory(compare)
add_subdirectory(drivers)
add_subdirectory(install)

if(TEXEL_BUILD_PYTHON)
  texel_add_run(python COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python
                # Or NumPy would load the system's C++ library, which may be older than the compiler's.
                --modify LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/lib/texel
                ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  # It needs the stub, which the build writes.
  texel_add_run(mypy COMMAND ${Python_EXECUTABLE} -m mypy ${PROJECT_BINARY_DIR}/python/texel bench/python.py
                WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python mypy PROPERTIES LABELS packaging)
endif()

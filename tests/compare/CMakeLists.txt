find_package(nlohmann_json REQUIRED)

texel_add_tests(compare
  SOURCES
    ../cli/program.cpp
    checker_test.cpp
    command_test.cpp
    conclusions_test.cpp
    program_parts_test.cpp
    program_test.cpp
    report_test.cpp
    saved_runs_test.cpp
    timing_test.cpp
    trace_test.cpp
    tuning_test.cpp
    users_kernel_test.cpp
  LIBRARIES texel_compare texel_trace nlohmann_json::nlohmann_json)
add_dependencies(test_compare texel_cli)
target_compile_definitions(test_compare
  PRIVATE TEXEL_PROGRAM_FOLDER="$<TARGET_FILE_DIR:texel_cli>"
          TEXEL_COMPARE_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")

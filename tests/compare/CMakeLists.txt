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
  PRIVATE TEXEL_PROGRAM_FOLDER="$<TARGET_FILE_DIR:texel_cli>")

# Compiled in, since the tests also run on machines that lack the sources.
file(READ format-1.json saved_run)
file(CONFIGURE OUTPUT format_1.inc CONTENT "R\"json(@saved_run@)json\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS format-1.json)
target_include_directories(test_compare PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

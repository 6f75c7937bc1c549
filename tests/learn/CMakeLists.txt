texel_add_run(example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example_test.sh
              $<TARGET_FILE:example_zoom> $<TARGET_FILE:texel_cli> ${PROJECT_SOURCE_DIR})

texel_add_tests(learn SOURCES lessons_test.cpp race_test.cpp LIBRARIES texel_learn)
target_sources(test_cli PRIVATE command_test.cpp)

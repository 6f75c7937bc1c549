add_executable(lesson_programs lesson_programs.cpp)
target_include_directories(lesson_programs PRIVATE ${PROJECT_SOURCE_DIR}/examples)
find_package(OpenCL 1.2 REQUIRED)
target_link_libraries(lesson_programs PRIVATE OpenCL::OpenCL)
set_target_properties(lesson_programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
texel_add_run(example COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example_test.sh $<TARGET_FILE:example_zoom>
              $<TARGET_FILE:lesson_programs> $<TARGET_FILE:texel_cli> ${PROJECT_SOURCE_DIR})
set_tests_properties(example PROPERTIES LABELS kernels)

texel_add_tests(learn SOURCES exercises_test.cpp lessons_test.cpp race_test.cpp
                LIBRARIES texel_learn)
# PoCL would compile each kernel again for each size of group.
set_property(TEST learn example PROPERTY ENVIRONMENT_MODIFICATION POCL_WORK_GROUP_SPECIALIZATION=set:0)
target_sources(test_cli PRIVATE command_test.cpp)

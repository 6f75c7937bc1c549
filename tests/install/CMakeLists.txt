texel_add_run(install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_BINARY_DIR})
set_tests_properties(install PROPERTIES LABELS packaging)

# Built here too, so that the compiler's warnings and clang-tidy see it.
add_library(consumer_source OBJECT consumer/files.cpp consumer/main.cpp)
set_target_properties(consumer_source PROPERTIES UNITY_BUILD OFF)
target_link_libraries(consumer_source PRIVATE texel::texel)

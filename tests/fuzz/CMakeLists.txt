set(fuzz_properties geometry pipeline name_template file_list)

# The ordinary tests check the same properties on fixed inputs.
texel_add_tests(fuzz SOURCES findings_test.cpp properties.cpp LIBRARIES texel_io)

option(TEXEL_BUILD_FUZZERS "Build the libFuzzer programs; see tests/fuzz/run" OFF)
if(TEXEL_BUILD_FUZZERS)
  foreach(name IN LISTS fuzz_properties)
    add_executable(fuzz_${name} entry.cpp properties.cpp)
    target_compile_definitions(fuzz_${name} PRIVATE TEXEL_PROPERTY=check_${name})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(fuzz_${name} PRIVATE texel_io)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

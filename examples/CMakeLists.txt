find_package(OpenCL 1.2 REQUIRED)

add_executable(example_zoom zoom.cpp)
target_include_directories(example_zoom SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(example_zoom PRIVATE OpenCL::OpenCL)
# Optimising stb_image takes longer than the tests that use it.
target_compile_options(example_zoom PRIVATE -O0)
set_target_properties(example_zoom PROPERTIES OUTPUT_NAME zoom
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

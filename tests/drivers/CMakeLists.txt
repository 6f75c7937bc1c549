# For scripts/gpu-compile.
add_executable(gpu_programs gpu_programs.cpp)
target_link_libraries(gpu_programs PRIVATE texel_samples texel)
set_target_properties(gpu_programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

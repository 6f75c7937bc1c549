add_library(texel_samples STATIC look.cpp paint.cpp patterns.cpp scene.cpp)
target_include_directories(texel_samples SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(texel_samples PUBLIC texel_internal)

add_executable(make_samples gallery.cpp main.cpp)
target_link_libraries(make_samples PRIVATE texel_samples texel_io)
set_target_properties(make_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(samples COMMAND make_samples WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  COMMENT "Rewriting images/ and the gallery")

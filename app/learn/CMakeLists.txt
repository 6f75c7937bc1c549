# A page quotes the host code that ran, so the program holds this folder's sources as text.
file(GLOB_RECURSE lesson_files CONFIGURE_DEPENDS *.*)
add_custom_command(OUTPUT lesson_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DPATTERN=*.* -DFUNCTION=lesson_file
          -DOUTPUT=lesson_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  DEPENDS ${lesson_files} ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  COMMENT "Embedding the lessons" VERBATIM)
add_custom_target(texel_lesson_files DEPENDS lesson_files.cpp)
add_dependencies(texel_kernel_files texel_lesson_files)

add_library(texel_learn STATIC
  excerpt.cpp
  lab.cpp
  lesson.cpp
  lessons/events.cpp
  lessons/float4.cpp
  lessons/image_vs_buffer.cpp
  lessons/offsets.cpp
  lessons/reduce_and_scan.cpp
  lessons/samplers.cpp
  lessons/scale_and_zoom.cpp
  lessons/work_groups.cpp
  page.cpp
  pixels.cpp
  race.cpp
  task_charts.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/lesson_files.cpp)
target_link_libraries(texel_learn
  PUBLIC texel_report
  PRIVATE texel_compare texel_reference texel_samples texel_trace OpenCL::OpenCL)

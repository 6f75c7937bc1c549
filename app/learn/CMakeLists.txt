# A page quotes the host code that ran, and a lesson leaves its example program, so the program
# holds both folders as text.
function(texel_embed_folder folder function)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.*)
  add_custom_command(OUTPUT ${function}s.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${folder} -DPATTERN=*.* -DFUNCTION=${function}
            -DOUTPUT=${function}s.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
    COMMENT "Embedding ${folder}" VERBATIM)
endfunction()
texel_embed_folder(${CMAKE_CURRENT_SOURCE_DIR} lesson_file)
texel_embed_folder(${PROJECT_SOURCE_DIR}/examples example_file)
add_custom_target(texel_lesson_files DEPENDS example_files.cpp lesson_files.cpp)
add_dependencies(texel_kernel_files texel_lesson_files)

pkg_check_modules(md4c_html REQUIRED IMPORTED_TARGET md4c-html)

add_library(texel_learn STATIC
  excerpt.cpp
  folder.cpp
  gaps.cpp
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
  marking.cpp
  markup.cpp
  page.cpp
  pixels.cpp
  race.cpp
  sampler_formulas.cpp
  task_charts.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/example_files.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/lesson_files.cpp)
target_include_directories(texel_learn PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(texel_learn
  PUBLIC texel_report
  PRIVATE texel_compare texel_listing texel_io texel_reference texel_samples texel_trace
          OpenCL::OpenCL PkgConfig::md4c_html)

# Beside the manual, which links to them. Each lesson's program finds its kernels under its own name.
set(examples ${CMAKE_INSTALL_DOCDIR}/examples)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/ DESTINATION ${examples}
        FILES_MATCHING REGEX "[.](cl|cpp|hpp)$")
file(GLOB lesson_kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/lessons/*.cl)
foreach(file IN LISTS lesson_kernels)
  cmake_path(GET file FILENAME name)
  string(REPLACE _ - name ${name})
  install(FILES ${file} DESTINATION ${examples} RENAME ${name})
endforeach()

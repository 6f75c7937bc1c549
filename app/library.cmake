# The library that users link: core, ops, plan and compute.
find_package(OpenCL 1.2 REQUIRED)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl)
add_custom_command(OUTPUT kernel_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/kernels -DOUTPUT=kernel_files.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  DEPENDS ${kernel_files} ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  COMMENT "Embedding the kernels")

add_custom_target(texel_kernel_files DEPENDS kernel_files.cpp)

add_library(texel
  compute/binary_cache.cpp
  compute/borrowing.cpp
  compute/cache_folder.cpp
  compute/copier.cpp
  compute/devices.cpp
  compute/driver_threads.cpp
  compute/engine.cpp
  compute/execution.cpp
  compute/jpeg_decoder.cpp
  compute/jpeg_index.cpp
  compute/memory.cpp
  compute/pinned.cpp
  compute/programs.cpp
  compute/runner.cpp
  compute/sections.cpp
  compute/statistics.cpp
  compute/stream.cpp
  compute/tuning_cache.cpp
  compute/workshop.cpp
  core/image.cpp
  core/light.cpp
  core/placement.cpp
  core/pocl_cache.cpp
  core/text.cpp
  core/variant.cpp
  ops/arguments.cpp
  ops/blending.cpp
  ops/catalogue.cpp
  ops/colour.cpp
  ops/colour_table.cpp
  ops/command_line.cpp
  ops/effect.cpp
  ops/filtering.cpp
  ops/framing.cpp
  ops/geometry.cpp
  ops/lookup.cpp
  ops/lowering.cpp
  ops/perspective.cpp
  ops/pipeline.cpp
  ops/pointwise.cpp
  ops/settings.cpp
  ops/step.cpp
  plan/build_log.cpp
  plan/choice.cpp
  plan/grid_launches.cpp
  plan/jpeg_launches.cpp
  plan/jpeg_tables.cpp
  plan/launches.cpp
  plan/lookup.cpp
  plan/measuring_launches.cpp
  plan/median.cpp
  plan/memory.cpp
  plan/pass.cpp
  plan/program.cpp
  plan/strip_halving.cpp
  plan/strip_launches.cpp
  plan/strip_rows.cpp
  plan/strip_separable.cpp
  plan/strip_whole_resample.cpp
  plan/strip_whole_symmetric.cpp
  plan/submission.cpp
  plan/taps.cpp
  plan/tile_launches.cpp
  plan/tile_separable.cpp
  plan/tuning.cpp
  plan/warp.cpp
  platform/affinity.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp)
# So that editing a kernel recompiles nothing else.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(texel texel_kernel_files)
add_library(texel::texel ALIAS texel)
target_compile_features(texel PUBLIC cxx_std_23)
target_compile_definitions(texel PRIVATE TEXEL_VERSION="${PROJECT_VERSION}")
target_include_directories(texel PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:include>)
target_include_directories(texel PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(texel PRIVATE fmt::fmt OpenCL::OpenCL Threads::Threads)

# For the project's own targets, which also include headers such as "core/text.hpp". A
# program also links texel or texel_io.
add_library(texel_internal INTERFACE)
target_include_directories(texel_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_link_libraries(texel_internal INTERFACE fmt::fmt Threads::Threads)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/texel)
write_basic_package_version_file(texel-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS texel EXPORT texel-targets)
install(DIRECTORY include/texel TYPE INCLUDE)
install(EXPORT texel-targets NAMESPACE texel:: DESTINATION ${package_folder})
install(FILES ${PROJECT_SOURCE_DIR}/cmake/texel-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/texel-config-version.cmake
        DESTINATION ${package_folder})

# Writes NAME.pc, which finds the installation from its own place.
function(texel_add_pkg_config name requires libraries)
  cmake_path(SET up NORMALIZE /${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH up ${up} /)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/texel.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
texel_add_pkg_config(texel "fmt OpenCL" "-L\${prefix}/${CMAKE_INSTALL_LIBDIR} -ltexel -pthread")

texel_sanitize_if_asked()
include(library.cmake)

# Builds lib/texel/FILE.so, which `loader` opens when it is first needed, to keep start-up short.
function(texel_add_module target file loader)
  add_library(${target} MODULE ${ARGN})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/app ${PROJECT_SOURCE_DIR}/app/include)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file} CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/texel)
  target_link_libraries(${target} PRIVATE texel_io)
  add_dependencies(${loader} ${target})
  if(file IN_LIST TEXEL_SEPARATE_MODULES)
    set(component COMPONENT ${file})
  endif()
  install(TARGETS ${target} LIBRARY DESTINATION lib/texel ${component})
endfunction()

if(TEXEL_BUILD_PROGRAM)
  find_package(PkgConfig REQUIRED)
  add_custom_target(texel_io_modules) # They link the library, so it cannot depend on them.
  add_subdirectory(reference)
  add_subdirectory(platform)
  add_subdirectory(codec)
  add_subdirectory(samples)
  add_subdirectory(batch)
  add_subdirectory(listing)
  add_subdirectory(options)
  add_subdirectory(io)
  add_subdirectory(report)
  add_subdirectory(trace)
  add_subdirectory(compare)
  add_subdirectory(learn)
  add_subdirectory(view)
  add_subdirectory(cli)

  # These handle text, and wait for the library. Optimising them would double the time to build.
  foreach(target cli compare learn listing options report trace)
    target_compile_options(texel_${target} PRIVATE -O0)
  endforeach()
endif()

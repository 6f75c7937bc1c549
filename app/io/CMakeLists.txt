# The shared library: all of texel, with files. The program and the modules link it.
add_library(texel_io SHARED convert.cpp engine.cpp load.cpp save.cpp)
add_library(texel::io ALIAS texel_io)
target_compile_features(texel_io PUBLIC cxx_std_23)
target_include_directories(texel_io PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/app/include>
  $<INSTALL_INTERFACE:include>)
target_link_libraries(texel_io PRIVATE
  texel_batch texel_codec texel_options texel_platform $<LINK_LIBRARY:WHOLE_ARCHIVE,texel>)
# Its calls to itself then need no looking up at each start.
target_link_options(texel_io PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(texel_io PROPERTIES
  OUTPUT_NAME texel-io EXPORT_NAME io LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT SKBUILD) # A wheel cannot hold the links to it.
  set_target_properties(texel_io PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

install(TARGETS texel_io EXPORT texel-targets LIBRARY DESTINATION lib)
texel_add_pkg_config(texel-io "" "-L\${prefix}/lib -Wl,-rpath,\${prefix}/lib -ltexel-io")

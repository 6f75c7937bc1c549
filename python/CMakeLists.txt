execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

nanobind_add_module(texel_python NB_SUPPRESS_WARNINGS
  binding/arrays.cpp binding/engine.cpp binding/files.cpp binding/module.cpp binding/pipeline.cpp)
# nanobind's own sources are not ours to check.
target_compile_options(nanobind-static PRIVATE -w -O1)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(texel_python PRIVATE texel_io texel_internal)
target_compile_definitions(texel_python PRIVATE TEXEL_VERSION="${PROJECT_VERSION}")

# The package as it is installed, so that build/python can be imported.
set(package ${CMAKE_CURRENT_BINARY_DIR}/texel)
set_target_properties(texel_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/texel ${package}/bin/texel SYMBOLIC)
foreach(name __init__.py __main__.py comparison.py py.typed)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/texel/${name} ${package}/${name} SYMBOLIC)
endforeach()

nanobind_add_stub(texel_python_stub MODULE texel._native OUTPUT ${package}/_native.pyi
                  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS texel_python)

if(SKBUILD)
  install(TARGETS texel_python LIBRARY DESTINATION .)
  install(FILES ${package}/_native.pyi DESTINATION .)
endif()

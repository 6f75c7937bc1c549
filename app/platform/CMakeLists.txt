# Everything that calls the operating system directly.
add_library(texel_platform OBJECT
  cgroup.cpp child.cpp containment.cpp files.cpp hidden_name.cpp io.cpp modules.cpp
  named_temporary.cpp original.cpp output_file.cpp output_group.cpp placing.cpp process.cpp text.cpp)
target_link_libraries(texel_platform PUBLIC texel_internal PRIVATE ${CMAKE_DL_LIBS} resolv) # For base64.
list(JOIN TEXEL_SEPARATE_MODULES [[","]] separate_modules)
target_compile_definitions(texel_platform PRIVATE TEXEL_SEPARATE_MODULES="${separate_modules}")

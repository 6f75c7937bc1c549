# Everything that calls the operating system directly.
add_library(texel_platform STATIC
  cgroup.cpp files.cpp io.cpp modules.cpp original.cpp output_file.cpp process.cpp text.cpp)
target_sources(texel_platform PRIVATE child.cpp named_temporary.cpp)
target_link_libraries(texel_platform PUBLIC texel_internal PRIVATE ${CMAKE_DL_LIBS} resolv) # For base64.

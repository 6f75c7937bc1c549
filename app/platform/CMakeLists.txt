# Everything that calls the operating system directly.
add_library(texel_platform STATIC
  files.cpp io.cpp modules.cpp output_file.cpp process.cpp text.cpp)
target_link_libraries(texel_platform PUBLIC texel_internal PRIVATE ${CMAKE_DL_LIBS} resolv) # For base64.

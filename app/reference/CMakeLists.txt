add_library(texel_reference STATIC
  blending.cpp evaluate.cpp filtering.cpp framing.cpp lookup.cpp picture.cpp pointwise.cpp)
target_link_libraries(texel_reference PUBLIC texel_internal)

add_library(texel_compare STATIC
  timing.cpp)
target_link_libraries(texel_compare PUBLIC texel_report)

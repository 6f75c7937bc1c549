find_package(CLI11 REQUIRED)

add_library(texel_options OBJECT batch_options.cpp options.cpp parser.cpp shared_options.cpp)
target_link_libraries(texel_options PUBLIC texel_internal PRIVATE CLI11::CLI11)

find_library(MCPP_LIBRARY mcpp REQUIRED)

add_library(texel_listing STATIC
  calls.cpp constants.cpp folding.cpp layout.cpp lexemes.cpp preprocessing.cpp pruning.cpp
  readable.cpp syntax.cpp)
target_link_libraries(texel_listing PUBLIC texel_internal PRIVATE texel_io ${MCPP_LIBRARY})

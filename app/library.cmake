# The library that users link: core, ops, plan and compute.
add_library(texel
  core/image.cpp
  core/text.cpp)
add_library(texel::texel ALIAS texel)
target_compile_features(texel PUBLIC cxx_std_20)
target_include_directories(texel PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:include>)
target_include_directories(texel PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(texel PRIVATE fmt::fmt Threads::Threads)

# For the project's own targets, which also include headers such as "core/text.hpp".
add_library(texel_internal INTERFACE)
target_include_directories(texel_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(texel_internal INTERFACE texel fmt::fmt Threads::Threads)

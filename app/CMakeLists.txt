include(library.cmake)

if(TEXEL_BUILD_PROGRAM)
  find_package(PkgConfig REQUIRED)
  add_subdirectory(reference)
  add_subdirectory(codec)
  add_subdirectory(batch)
  add_subdirectory(cli)
endif()

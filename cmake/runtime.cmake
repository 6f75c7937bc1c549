# A compiler from outside the system has a newer C++ library than the system's, so texel brings it along.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT IS_ABSOLUTE "${runtime}")
  return()
endif()
file(REAL_PATH ${runtime} runtime)
if(runtime MATCHES "^(/usr)?/lib")
  return()
endif()

if(SKBUILD)
  # NumPy may have loaded the system's already, and a process takes only one library of a name.
  add_link_options(-static-libstdc++ LINKER:--exclude-libs,libstdc++.a,--gc-sections)
else()
  # Only this link, not the compiler's whole folder, whose other libraries would hide the system's.
  set(CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR}/lib/texel)
  file(MAKE_DIRECTORY ${CMAKE_BUILD_RPATH})
  file(CREATE_LINK ${runtime} ${CMAKE_BUILD_RPATH}/libstdc++.so.6 SYMBOLIC)
  set(TEXEL_RUNTIME ${runtime})
endif()

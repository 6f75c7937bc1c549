# TEXEL_PEERS holds a conda prefix for each peer, as bench/run makes them. Only their own headers
# and libraries are taken, since each prefix also has copies of the system's. With no such prefixes
# the system's older peers are found, which is enough to check that this code compiles.
find_package(benchmark REQUIRED)
add_executable(bench_memory ../cases.cpp ../../app/compare/opencv_calls.cpp main.cpp opencv_peer.cpp table.cpp
                            vips_peer.cpp)
target_include_directories(bench_memory PRIVATE ..)
target_link_libraries(bench_memory PRIVATE texel texel_internal benchmark::benchmark)

set(prefixes ${TEXEL_PEERS}/vips ${TEXEL_PEERS}/opencv)
foreach(header vips/vips8 glib.h glibconfig.h opencv2/imgproc.hpp)
  unset(peer_folder)
  find_path(peer_folder ${header} HINTS ${prefixes} PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}
    PATH_SUFFIXES include include/glib-2.0 include/opencv5 glib-2.0 opencv4 lib/glib-2.0/include
                  glib-2.0/include
    NO_CACHE REQUIRED)
  target_compile_options(bench_memory PRIVATE "SHELL:-idirafter \"${peer_folder}\"")
endforeach()

foreach(library vips-cpp vips gobject-2.0 glib-2.0 opencv_core opencv_imgproc)
  unset(peer_library)
  find_library(peer_library ${library} HINTS ${prefixes} PATH_SUFFIXES lib NO_CACHE REQUIRED)
  target_link_libraries(bench_memory PRIVATE ${peer_library})
endforeach()

# The peers need their own, newer, C++ library.
target_link_directories(bench_memory BEFORE PRIVATE ${TEXEL_PEERS}/vips/lib)

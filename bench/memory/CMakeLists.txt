# TEXEL_PEERS holds a conda prefix for each peer, as bench/install-peers makes them. Only their own
# headers and libraries are taken, since each prefix also has copies of the system's.
find_package(benchmark REQUIRED)
set(vips ${TEXEL_PEERS}/vips)
set(opencv ${TEXEL_PEERS}/opencv)

add_executable(bench_memory cases.cpp main.cpp opencv_peer.cpp table.cpp vips_peer.cpp)
target_include_directories(bench_memory SYSTEM PRIVATE
  ${opencv}/include/opencv5 ${vips}/include/glib-2.0 ${vips}/lib/glib-2.0/include)
target_compile_options(bench_memory PRIVATE -idirafter ${vips}/include)
target_link_libraries(bench_memory PRIVATE texel_internal benchmark::benchmark
  ${vips}/lib/libvips-cpp.so ${vips}/lib/libvips.so ${vips}/lib/libgobject-2.0.so
  ${vips}/lib/libglib-2.0.so ${opencv}/lib/libopencv_core.so ${opencv}/lib/libopencv_imgproc.so
  ${vips}/lib/libstdc++.so)
set_target_properties(bench_memory PROPERTIES SKIP_BUILD_RPATH ON)
target_link_options(bench_memory PRIVATE LINKER:-rpath,${vips}/lib:${opencv}/lib)

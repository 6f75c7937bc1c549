# Against the system's OpenCV, since conda-forge builds it without OpenCL.
find_package(OpenCL REQUIRED)
add_executable(bench_device ../cases.cpp ../../app/compare/opencv_calls.cpp main.cpp)
target_include_directories(bench_device PRIVATE ..)
target_include_directories(bench_device SYSTEM PRIVATE ${OPENCV_IMGCODECS_INCLUDE_DIR})
target_link_libraries(bench_device PRIVATE
  texel_compare texel_io OpenCL::OpenCL ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})

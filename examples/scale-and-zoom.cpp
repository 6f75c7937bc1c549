// Scales a picture with a filter.
//
//   c++ -std=c++17 scale-and-zoom.cpp -o scale-and-zoom -lOpenCL
//   ./scale-and-zoom [KERNELS.cl]
//
// Things to try:
// - Set the radius to 0.5 (box), 1 (bilinear) or 2 (bicubic).
// - Make the source larger than the result, and see what a `widening` of 1 does.

#include "host.hpp"

#include <algorithm>

int main(int argc, char** argv) try {
  const cl::Device device = host::find_device(true);
  const cl::Context context(device);
  const cl::Program program = host::build(context, argc > 1 ? argv[1] : "scale-and-zoom.cl");
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);

  const int from = 24;
  const int to = 480;
  const float radius = 3;
  const float widening = std::max(1.0F, float(from) / to);

  std::vector<cl_uchar4> pixels = host::test_picture(from, from);
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D source(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, format, from, from, 0,
                           pixels.data());
  const cl::Image2D result(context, CL_MEM_WRITE_ONLY, format, to, to);

  // A work-item for each pixel of the result, not of the source.
  cl::Event event;
  queue.enqueueNDRangeKernel(host::kernel(program, "resample", source, result, radius, widening),
                             cl::NullRange, cl::NDRange(to, to), cl::NullRange, nullptr, &event);
  std::vector<cl_uchar4> scaled(to * to);
  queue.enqueueReadImage(result, CL_TRUE, {0, 0, 0}, {to, to, 1}, 0, 0, scaled.data());
  std::cout << "resample took " << host::milliseconds(event) << " ms\n";
  host::save("scaled.ppm", scaled, to);
  return 0;
} catch (...) {
  return host::report_error();
}

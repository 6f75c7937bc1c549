// Inverts part of an image, and copies another part of it onto a canvas in host memory.
//
//   c++ -std=c++17 offsets.cpp -o offsets -lOpenCL
//   ./offsets [KERNELS.cl]
//
// Things to try:
// - Add 4 to the row pitch, or set it to 0.
// - Move the origin so far that the region leaves the image, and read the error.

#include "host.hpp"

#include <array>

int main(int argc, char** argv) try {
  const cl::Device device = host::find_device(true);
  const cl::Context context(device);
  const cl::Program program = host::build(context, argc > 1 ? argv[1] : "offsets.cl");
  const cl::CommandQueue queue(context, device);

  const int width = 400;
  const int height = 300;
  std::vector<cl_uchar4> pixels = host::test_picture(width, height);
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D source(context, CL_MEM_COPY_HOST_PTR, format, width, height, 0, pixels.data());
  const cl::Image2D result(context, CL_MEM_COPY_HOST_PTR, format, width, height, 0, pixels.data());

  const cl::NDRange work_offset(120, 80);
  const cl::NDRange work_size(160, 100);
  queue.enqueueNDRangeKernel(host::kernel(program, "invert", source, result), work_offset,
                             work_size);

  const std::array<std::size_t, 3> origin = {40, 20, 0};
  const std::array<std::size_t, 3> region = {300, 200, 1};
  const std::size_t row_pitch = width * sizeof(cl_uchar4);
  // OpenCL cannot tell how large the canvas is, so a larger pitch must get a larger one.
  std::vector<cl_uchar4> canvas(pixels.size() + region[1] * row_pitch / sizeof(cl_uchar4));
  queue.enqueueReadImage(result, CL_TRUE, origin, region, row_pitch, 0, canvas.data());
  canvas.resize(pixels.size());
  host::save("canvas.ppm", canvas, width);
  return 0;
} catch (...) {
  return host::report_error();
}

// Looks at a small image, and beyond its edges, through one sampler.
//
//   c++ -std=c++17 samplers.cpp -o samplers -lOpenCL
//   ./samplers [KERNELS.cl]
//
// Things to try:
// - Take another address mode, and CL_FILTER_NEAREST.
// - Turn off normalised coordinates. `start` and `span` then count pixels, and the address mode
//   must be CL_ADDRESS_CLAMP or CL_ADDRESS_CLAMP_TO_EDGE.

#include "host.hpp"

int main(int argc, char** argv) try {
  const cl::Device device = host::find_device(true);
  const cl::Context context(device);
  const cl::Program program = host::build(context, argc > 1 ? argv[1] : "samplers.cl");
  const cl::CommandQueue queue(context, device);

  const cl_bool normalised = CL_TRUE;
  const cl::Sampler sampler(context, normalised, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR);
  const float start = -1;
  const float span = 3;

  const int small = 8;
  const int side = 480;
  std::vector<cl_uchar4> pixels = host::test_picture(small, small);
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D source(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, format, small, small,
                           0, pixels.data());
  const cl::Image2D result(context, CL_MEM_WRITE_ONLY, format, side, side);
  queue.enqueueNDRangeKernel(
      host::kernel(program, "sample", source, result, sampler, start, span / side), cl::NullRange,
      cl::NDRange(side, side));

  std::vector<cl_uchar4> seen(side * side);
  queue.enqueueReadImage(result, CL_TRUE, {0, 0, 0}, {side, side, 1}, 0, 0, seen.data());
  host::save("sampled.ppm", seen, side);
  return 0;
} catch (...) {
  return host::report_error();
}
